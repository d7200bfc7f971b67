"""Times recorded calls, in milliseconds."""

import pickle
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from statistics import fmean, median
from uuid import uuid4

from sandbox.calls import Failed, HookCall, Runner

Timer = Callable[[Sequence[HookCall]], list[float]]
"""Runs calls in one way, and tells what each took."""

WARM_UP_TURNS = 3
CALLS_PER_ROUND = 18
PAUSE_SECONDS = 0.04
"""Long enough for a spare isolate or jail to be made, as it is between a worker's jobs."""


def compare(timers: Mapping[str, Timer], calls: Sequence[HookCall]) -> dict[str, float]:
    """The timers take turns, so that a change in the machine's load falls on them all."""
    times: dict[str, list[float]] = {name: [] for name in timers}
    for start in range(0, len(calls), CALLS_PER_ROUND):
        for name, timer in timers.items():
            times[name] += timer(calls[start : start + CALLS_PER_ROUND])
    return {name: _typical(calls, series) for name, series in times.items()}


def same_adventure(runner: Runner, pause: float = 0.0) -> Timer:
    """With no pause, each hook also waits for the clean-up after the one before."""
    scenario = uuid4().hex
    return _timer(runner, pause, lambda: (scenario, "adventure"))


def new_adventures(runner: Runner, pause: float = 0.0) -> Timer:
    scenario = uuid4().hex
    return _timer(runner, pause, lambda: (scenario, uuid4().hex))


def new_scenarios(runner: Runner, pause: float = 0.0) -> Timer:
    return _timer(runner, pause, lambda: (uuid4().hex, "adventure"))


def as_if_loaded(call: HookCall, scenario_id: str, adventure_id: str) -> HookCall:
    """A copy that shares no string with another call, as when a worker reads it from Redis."""
    copy: HookCall = pickle.loads(pickle.dumps(call))
    return replace(copy, scenario_id=scenario_id, adventure_id=adventure_id)


def _timer(runner: Runner, pause: float, ids: Callable[[], tuple[str, str]]) -> Timer:
    def times(calls: Sequence[HookCall]) -> list[float]:
        copies = [as_if_loaded(call, *ids()) for call in calls]
        return [_timed(runner, call, pause) for call in copies]

    return times


def _timed(runner: Runner, call: HookCall, pause: float) -> float:
    if pause:
        time.sleep(pause)
    start = time.perf_counter()
    outcome = runner.run(call)
    elapsed = time.perf_counter() - start
    if isinstance(outcome, Failed):
        raise RuntimeError(outcome.message)
    return elapsed * 1000


def _typical(calls: Sequence[HookCall], times: Sequence[float]) -> float:
    """The mean over the hooks of each one's median, since one hook may do most of the work."""
    by_hook: dict[str, list[float]] = {}
    for call, elapsed in zip(calls, times, strict=True):
        by_hook.setdefault(call.hook, []).append(elapsed)
    return fmean(median(series[WARM_UP_TURNS:]) for series in by_hook.values())
