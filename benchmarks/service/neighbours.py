"""A good scenario's turns, beside those who would take everything."""

import multiprocessing
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from itertools import cycle
from statistics import median

from benchmarks.rig.client import AT_ONCE, Client, Refused, Unanswered
from benchmarks.rig.cluster import running
from benchmarks.service.measuring import DICE, milliseconds, p95
from benchmarks.tables import heading, row

SETTLE_SECONDS = 5
MEASURE_SECONDS = 10
PAUSE_SECONDS = 0.05
BURN = {"input": "while (true) {}"}
BURN_AFTER_OPENING = {"input": "while (info.actionCount) {} ({ text })"}

Neighbour = Callable[[Client, str], tuple[Client, list[str], str]]
"""From the admin and the good scenario: its key, its adventures, and the move that it sends."""


def beside_bad_neighbours() -> None:
    """A good scenario's latency beside scripts that burn their 2 s, and beside a flood."""
    heading("Milliseconds a turn, on 2 workers", "Neighbour", "Median", "p95", "Longest", "Turns")
    neighbours: dict[str, Neighbour | None] = {
        "None": None,
        "A scenario that burns 2 s": partial(_burners, 1, BURN),
        "20 such scenarios": partial(_burners, 20, BURN),
        "20 that turn slow after a quick opening": partial(_burners, 20, BURN_AFTER_OPENING),
        "A key that floods the same scenario": _flooder,
    }
    for name, neighbour in neighbours.items():
        with running() as cluster:
            scenario = cluster.admin.with_key("editor").scenario(DICE)
            good = cluster.admin.with_key("frontend")
            play = partial(good.play, good.started(scenario))
            with _pestered(neighbour and neighbour(cluster.admin, scenario)):
                _times(play, SETTLE_SECONDS)
                times = _times(play, MEASURE_SECONDS)
        row(name, *map(round, (median(times), p95(times), max(times))), len(times))


def _burners(
    scenarios: int, scripts: dict[str, str], admin: Client, _: str
) -> tuple[Client, list[str], str]:
    editor, opens = admin.with_key("editor"), scripts is BURN_AFTER_OPENING
    ids = [editor.scenario(scripts) for _ in range(scenarios)]
    begin = editor.started if opens else editor.adventure
    return editor, [begin(ids[n % scenarios]) for n in range(20)], "do" if opens else "start"


def _flooder(admin: Client, scenario: str) -> tuple[Client, list[str], str]:
    frontend = admin.with_key("frontend")
    with ThreadPoolExecutor(4) as threads:
        return frontend, list(threads.map(frontend.started, [scenario] * 100)), "do"


@contextmanager
def _pestered(neighbour: tuple[Client, list[str], str] | None) -> Iterator[None]:
    """In a process of its own, so that it does not hold up the one that measures."""
    if neighbour is None:
        yield
        return
    client, paths, kind = neighbour
    # A burner needs only to keep its turns queued. A flood sends all that it can.
    pause = 0 if len(paths) > 20 else PAUSE_SECONDS
    arguments = client.port, client.key, paths, kind, pause
    process = multiprocessing.get_context("fork").Process(target=_pester, args=arguments)
    process.start()
    try:
        yield
    finally:
        process.kill()
        process.join()


def _pester(port: int, key: str, paths: list[str], kind: str, pause: float) -> None:
    """It heeds no refusal."""
    client, ends_at = Client(port, key), time.monotonic() + 2 * (SETTLE_SECONDS + MEASURE_SECONDS)

    def send(share: list[str]) -> None:
        for path in cycle(share):
            if time.monotonic() > ends_at:
                return
            with suppress(Refused, Unanswered):
                client.post(f"{path}/turns", {"type": kind, "text": "wait"}, AT_ONCE)
            time.sleep(pause)

    senders = 1 if pause else 16
    with ThreadPoolExecutor(senders) as threads:
        list(threads.map(send, (paths[n::senders] for n in range(senders))))


def _times(play: Callable[[], object], seconds: float) -> list[float]:
    times, ends_at = list[float](), time.monotonic() + seconds
    while time.monotonic() < ends_at or len(times) < 2:
        times.append(milliseconds(play))
        time.sleep(PAUSE_SECONDS)
    return times
