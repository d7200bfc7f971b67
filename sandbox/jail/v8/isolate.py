"""A V8 isolate that is called synchronously."""

import asyncio
import os

from py_mini_racer import MiniRacer, _mini_racer, init_mini_racer

from sandbox.limits import Limits

_FLAGS = (
    "--single-threaded",
    "--no-flush-bytecode",  # Compiled code is what makes a realm warm.
    "--max-semi-space-size=4",  # In MB. Every idle isolate keeps its own.
    "--no-harmony-temporal",  # It would read the real clock.
)


def start_v8() -> None:
    """Opens V8's files, so it must come before the seal."""
    os.environ["TZ"] = "UTC"
    init_mini_racer(flags=_FLAGS)
    # Its setTimeout could never be deleted again.
    _mini_racer.INSTALL_SET_TIMEOUT = ""  # type: ignore[attr-defined]
    # On what it takes for its own loop, mini-racer evaluates directly. Otherwise it starts a real
    # loop for each isolate, with a thread and sockets, for timers that scripts do not get.
    asyncio._set_running_loop(asyncio.AbstractEventLoop())  # type: ignore[abstract]


def new_isolate(limits: Limits) -> MiniRacer:
    isolate = MiniRacer()
    isolate.set_hard_memory_limit(limits.hook_heap_bytes)
    return isolate
