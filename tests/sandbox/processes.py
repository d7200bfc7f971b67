"""What the kernel says of the processes that a test has started."""

import os
import time
from contextlib import suppress
from pathlib import Path


def descendants(pid=None):
    """Zombies are included."""
    children = set()
    with suppress(OSError):
        for task in Path(f"/proc/{pid or os.getpid()}/task").iterdir():
            with suppress(OSError):
                children.update(map(int, (task / "children").read_text().split()))
    return children.union(*map(descendants, children))


def is_running(pid):
    """A process shows as a zombie as soon as its first thread has ended."""
    try:
        status = Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return False
    return not ("State:\tZ" in status and "Threads:\t1\n" in status)


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline, "It never came true."
        time.sleep(0.01)
