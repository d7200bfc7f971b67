"""An engine for the self-test. It tries, harmlessly, what the seal must refuse."""

import os
import socket
from collections.abc import Callable

from sandbox.calls import Checked, Failed, Program
from sandbox.limits import Limits


def _fork() -> None:
    if (pid := os.fork()) == 0:
        os._exit(0)
    os.waitpid(pid, 0)


class Canary:
    def __init__(self, limits: Limits) -> None:
        fork_server = os.getppid()
        self._attempts: dict[str, Callable[[], None]] = {
            "open a file": lambda: os.close(os.open(os.devnull, os.O_RDONLY)),
            "make a socket": lambda: socket.socket(socket.AF_UNIX).close(),
            "start a process": _fork,
            "signal a process": lambda: os.kill(fork_server, 0),
        }

    def check(self, program: Program) -> Checked | Failed:
        for name, attempt in self._attempts.items():
            try:
                attempt()
            except PermissionError:
                continue
            return Failed("jail_crashed", f"code inside it could {name}.")
        return Checked()
