"""Finding, weighing and freezing the processes that the rig started."""

import os
import signal
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sandbox import usage

_CHILDREN_TICKS = slice(13, 15)


def is_running(pid: int) -> bool:
    """A process shows as a zombie once its first thread ends, while the rest hold its sockets."""
    try:
        status = Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return False
    return not ("State:\tZ" in status and "Threads:\t1\n" in status)


def children_of(pid: int) -> list[int]:
    """Zombies are included."""
    children: list[int] = []
    with suppress(OSError):  # The process has just ended.
        for thread in Path(f"/proc/{pid}/task").iterdir():
            with suppress(OSError):  # Only this thread has.
                children += map(int, (thread / "children").read_text().split())
    return children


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
    """Children that have ended count too, such as the jails that a worker has evicted."""
    total = 0.0
    for each in (pid, *descendants_of(pid)):
        with suppress(OSError):
            reaped = sum(map(int, usage.stat_fields(each)[_CHILDREN_TICKS]))
            total += usage.cpu_seconds(each) + reaped / os.sysconf("SC_CLK_TCK")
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
