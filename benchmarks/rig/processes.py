"""Finding, weighing and freezing the processes that the rig started."""

import os
import signal
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sandbox import usage


def children_of(pid: int) -> list[int]:
    with suppress(OSError):  # It has just ended.
        lists = (it.read_text().split() for it in Path(f"/proc/{pid}/task").glob("*/children"))
        return [int(child) for children in lists for child in children]
    return []


def descendants_of(pid: int) -> list[int]:
    return [it for child in children_of(pid) for it in (child, *descendants_of(child))]


def tree_bytes(pid: int) -> int:
    """PSS: shared pages count once, split among the processes that map them."""
    total = 0
    for each in (pid, *descendants_of(pid)):
        with suppress(OSError, IndexError):
            rollup = Path(f"/proc/{each}/smaps_rollup").read_text()
            total += int(rollup.partition("Pss:")[2].split()[0]) * 1024
    return total


def tree_cpu_seconds(pid: int) -> float:
    """Of those that are alive now."""
    total = 0.0
    for each in (pid, *descendants_of(pid)):
        with suppress(OSError):
            total += usage.cpu_seconds(each)
    return total


@contextmanager
def frozen(pids: Iterable[int]) -> Iterator[None]:
    stopped = list(pids)
    _signal(stopped, signal.SIGSTOP)
    try:
        yield
    finally:
        _signal(stopped, signal.SIGCONT)


def _signal(pids: Iterable[int], number: int) -> None:
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)
