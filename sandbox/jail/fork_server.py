"""Imports one engine, then forks and kills jails as the supervisor orders.

A request never passes through here: the supervisor hands over the pipes, and only the child keeps
them. Jails are reaped only on order, so a process id that the supervisor holds is never reused.
"""

import gc
import os
import pkgutil
import signal
import socket
import sys
import traceback
from contextlib import suppress
from typing import Any, NoReturn

from sandbox.engines import Engine
from sandbox.jail.serve import serve
from sandbox.limits import Limits
from sandbox.wire import ORDER, Order


def main(engine: dict[str, Any], limits: dict[str, Any], sealed: bool) -> NoReturn:
    os.environ.clear()  # Python sets LC_CTYPE in an empty environment.
    served, bounds = Engine(**engine), Limits(**limits)
    with suppress(Exception):  # Each jail meets the error again, and can report it.
        _preload(served, bounds, sealed)
    gc.freeze()  # Or a jail's first collection would copy every page that it shares.
    supervisor = socket.socket(fileno=os.dup(0))
    jails: dict[int, int] = {}
    try:
        while True:
            message, pipes, _, _ = socket.recv_fds(supervisor, ORDER.size, 3)
            order, number = ORDER.unpack(message)  # Raises once the supervisor has gone.
            if order == Order.KILL:
                _kill(jails.pop(number))
                continue
            server = os.getpid()
            if (pid := os.fork()) == 0:
                _become_jail(pipes, server, served, bounds, order, sealed)
            jails[number] = pid
            for pipe in pipes:
                os.close(pipe)
    finally:
        for pid in jails.values():
            _kill(pid)
        os._exit(0)


def _preload(engine: Engine, limits: Limits, sealed: bool) -> None:
    runner = pkgutil.resolve_name(engine.path)
    if sys.platform == "linux" and hasattr(runner, "preload"):  # Elsewhere it may not survive fork.
        runner.preload(limits)
    if sealed:
        pkgutil.resolve_name("sandbox.jail.seal")


def _kill(pid: int) -> None:
    with suppress(ProcessLookupError):
        os.kill(pid, signal.SIGKILL)
    os.waitpid(pid, 0)


def _become_jail(
    pipes: list[int], server: int, engine: Engine, limits: Limits, order: Order, sealed: bool
) -> NoReturn:
    try:
        for standard, pipe in enumerate(pipes):
            os.dup2(pipe, standard)
        os.closerange(3, max(pipes) + 64)
        os.set_blocking(2, False)  # Nobody reads it while the jail lives.
        serve(engine, limits, server, for_check=order == Order.FORK_FOR_CHECK, sealed=sealed)
    except BaseException:
        traceback.print_exc(limit=0)
    finally:
        os._exit(0)
