"""The processes that a test has started."""

import os

from benchmarks.rig.processes import descendants_of


def descendants(pid=None):
    return set(descendants_of(pid or os.getpid()))
