"""Times recorded calls on Talehost and on isolated-vm. All results are in milliseconds."""

import json
import pickle
import subprocess
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean, median
from typing import NamedTuple
from uuid import uuid4

from sandbox.calls import HOOKS, Failed, HookCall, Runner
from sandbox.jail.javascript import API

WARM_UP_TURNS = 3
PAUSE_SECONDS = 0.06
"""Long enough for a spare isolate or jail to be made, as it is between a worker's jobs."""


class Peer(NamedTuple):
    fresh: float
    """With a new isolate for each hook."""
    best: float
    """With a warm isolate, compiled scripts and a new context."""


def timed(runner: Runner, call: HookCall, pause: float = 0.0) -> float:
    if pause:
        time.sleep(pause)
    start = time.perf_counter()
    outcome = runner.run(call)
    elapsed = time.perf_counter() - start
    if isinstance(outcome, Failed):
        raise RuntimeError(outcome.message)
    return elapsed * 1000


def warm_hook(runner: Runner, calls: Sequence[HookCall]) -> float:
    """Back to back, so each hook also waits for the clean-up after the one before."""
    scenario = uuid4().hex
    copies = [as_if_loaded(call, scenario, "adventure") for call in calls]
    return _typical(calls, [timed(runner, call) for call in copies])


def first_of_adventure(runner: Runner, calls: Sequence[HookCall]) -> float:
    scenario = uuid4().hex
    copies = [as_if_loaded(call, scenario, uuid4().hex) for call in calls[:21]]
    return _typical(calls, [timed(runner, call, PAUSE_SECONDS) for call in copies])


def first_of_scenario(runner: Runner, calls: Sequence[HookCall]) -> float:
    copies = [as_if_loaded(call, uuid4().hex, "adventure") for call in calls[:3]]
    return median(timed(runner, call, PAUSE_SECONDS) for call in copies)


def on_peer(folder: Path, calls: Sequence[HookCall]) -> Peer:
    program = calls[0].program
    job = {
        "api": API,
        "sources": {hook: f"{program.library}\n{program.source(hook)}" for hook in HOOKS},
        "calls": [_for_peer(call) for call in calls],
    }
    command = ["node", "--no-node-snapshot", str(Path(__file__).with_name("peer.js"))]
    output = subprocess.check_output([*command, folder.resolve()], input=json.dumps(job).encode())
    times = json.loads(output)
    return Peer(_typical(calls, times["fresh"]), _typical(calls, times["best"]))


def as_if_loaded(call: HookCall, scenario_id: str, adventure_id: str) -> HookCall:
    """A copy that shares no string with another call, as when a worker reads it from Redis."""
    copy: HookCall = pickle.loads(pickle.dumps(call))
    return replace(copy, scenario_id=scenario_id, adventure_id=adventure_id)


def _for_peer(call: HookCall) -> dict[str, object]:
    names = ("hook", "text", "state", "quests", "history", "memory", "info", "seed", "time")
    fields = {name: getattr(call, name) for name in names}
    return {**fields, "entries": f"[{','.join(call.entries)}]", "nextEntryId": call.next_entry_id}


def _typical(calls: Sequence[HookCall], times: Iterable[float]) -> float:
    """The mean over the hooks of each one's median, since one hook may do most of the work."""
    by_hook: dict[str, list[float]] = {}
    for call, elapsed in zip(calls, times, strict=False):
        by_hook.setdefault(call.hook, []).append(elapsed)
    return fmean(median(series[WARM_UP_TURNS:]) for series in by_hook.values())
