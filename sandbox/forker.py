"""Starts jails for one engine, through a fork server that never holds a secret or a script."""

import os
import socket
import subprocess
import sys
from contextlib import suppress
from itertools import count
from pathlib import Path

from sandbox.engines import Engine
from sandbox.errors import SandboxError
from sandbox.limits import Limits
from sandbox.process import Jail
from sandbox.wire import ORDER, Order, to_json

_BOOT = (
    "import json, sys; plan = json.loads(sys.argv[1]); sys.path[:] = plan.pop('path'); "
    "from sandbox.jail.fork_server import main; main(**plan)"
)


class Forker:
    """The server ends, and its jails with it, when its socket closes, however this process ends."""

    def __init__(self, engine: Engine, limits: Limits, *, sealed: bool) -> None:
        self._limits = limits
        self._numbers = count()
        self._spare: Jail | None = None
        path = [*filter(os.path.isabs, sys.path), str(Path(__file__).parents[1])]
        plan = {"path": path, "engine": engine, "limits": limits, "sealed": sealed}
        self._socket, theirs = socket.socketpair()
        with theirs:
            self._server = subprocess.Popen(
                [sys.executable, "-sP", "-c", _BOOT, to_json(plan)],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=_environment(),
                cwd="/",
                start_new_session=True,  # Ctrl-C is for the worker, which may want to drain.
            )

    def is_alive(self) -> bool:
        return self._server.poll() is None

    def jail_for_check(self) -> Jail:
        return _greeted(self._fork(Order.FORK_FOR_CHECK, self._limits.for_checks()))

    def jail_for_hooks(self) -> Jail:
        spare, self._spare = self._spare, None
        if spare:
            with suppress(SandboxError, OSError):  # It may have been killed while it waited.
                if _greeted(spare).is_idle():
                    return spare
                spare.close()
        return _greeted(self._fork(Order.FORK, self._limits))

    def prepare_spare(self) -> None:
        """Have the next jail forked and sealed while the worker does something else."""
        if self._spare is None:
            with suppress(SandboxError):  # The call that needs the jail will report it.
                self._spare = self._fork(Order.FORK, self._limits)

    def close(self) -> None:
        if self._spare:
            self._spare.close()
        self._socket.close()
        self._server.wait()

    def _fork(self, order: Order, limits: Limits) -> Jail:
        number = next(self._numbers)
        requests, replies, stderr = os.pipe(), os.pipe(), os.pipe()
        theirs = [requests[0], replies[1], stderr[1]]
        jail = Jail([requests[1], replies[0], stderr[0]], limits, lambda: self._kill(number))
        try:
            socket.send_fds(self._socket, [ORDER.pack(order, number)], theirs)
        except OSError as error:
            jail.close()
            raise SandboxError("The fork server has ended.") from error
        finally:
            for pipe in theirs:
                os.close(pipe)
        return jail

    def _kill(self, number: int) -> None:
        with suppress(OSError):  # A server that has ended took its jails along.
            self._socket.sendall(ORDER.pack(Order.KILL, number))


def _environment() -> dict[str, str]:
    """What Python needs to start. The server clears it once it runs."""
    variables = {"PYTHONHASHSEED": "0"}  # Or a script's sets would not replay in order.
    if libraries := os.environ.get("LD_LIBRARY_PATH"):  # Some builds find libpython by it.
        variables["LD_LIBRARY_PATH"] = libraries
    return variables


def _greeted(jail: Jail) -> Jail:
    try:
        jail.await_greeting()
    except BaseException:
        jail.close()
        raise
    return jail
