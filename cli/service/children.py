"""The processes of `talehost serve`. None outlives it, even if it is killed."""

import ctypes
import os
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import structlog

RESTART_SECONDS = 1.0
"""The least time between two starts, so that a process which cannot run does not spin."""
_PR_SET_PDEATHSIG = 1
log = structlog.get_logger()


@dataclass
class Child:
    name: str
    command: Sequence[str]
    environment: Mapping[str, str] | None = None
    descriptors: Sequence[int] = ()
    folder: Path | None = None
    output: int | None = None
    """A descriptor for all that it prints. By default it shares ours."""
    _process: subprocess.Popen[bytes] | None = field(default=None, init=False)
    _started_at: float = field(default=0, init=False)

    @property
    def alive(self) -> bool:
        return self._process is not None and self._process.poll() is None

    @property
    def pid(self) -> int:
        assert self._process, "it has not been started"
        return self._process.pid

    def start(self) -> None:
        """Call on the main thread: the child dies with the thread that started it."""
        parent, prctl = os.getpid(), ctypes.CDLL(None).prctl

        def die_with_parent() -> None:
            prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
            if os.getppid() != parent:
                os._exit(1)

        self._started_at = time.monotonic()
        self._process = subprocess.Popen(
            self.command,
            env=self.environment,
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            stdout=self.output,
            stderr=self.output,
            pass_fds=self.descriptors,
            preexec_fn=die_with_parent,
            start_new_session=True,  # Ctrl-C reaches us alone, and we stop them in order.
        )

    def revive(self) -> None:
        if (
            self._process
            and not self.alive
            and time.monotonic() - self._started_at > RESTART_SECONDS
        ):
            log.warning("process died", name=self.name, exit_code=self._process.returncode)
            self.start()

    def ask_to_stop(self) -> None:
        if self._process:
            self._process.terminate()

    def end_by(self, deadline: float) -> int | None:
        """Kills it if need be. Returns its exit code."""
        if self._process is None:
            return None
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(deadline - time.monotonic())
        self._process.kill()
        return self._process.wait()


def stop(children: Sequence[Child], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    for child in children:
        child.ask_to_stop()
    for child in children:
        child.end_by(deadline)
