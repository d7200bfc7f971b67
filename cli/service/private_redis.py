"""A Redis of our own in the data folder. It has no port, and syncs a write before it answers."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from cli.service.children import Child, stop
from cli.terminal import Unavailable

SOCKET = "redis.sock"
LOG = "redis.log"
LONGEST_SOCKET_PATH = 100
STOP_SECONDS = 30
_OPTIONS = {
    "port": "0",
    "unixsocket": SOCKET,
    "unixsocketperm": "700",
    "appendonly": "yes",
    "appendfsync": "always",
    "save": "",
    "logfile": LOG,
    "loglevel": "warning",
}


@dataclass(frozen=True)
class PrivateRedis:
    url: str
    process: Child


@contextmanager
def private_redis(folder: Path, lock: int) -> Iterator[PrivateRedis]:
    """Redis holds the folder's lock too, so that two never write there at once."""
    program = shutil.which("redis-server") or shutil.which("valkey-server")
    if program is None:
        raise Unavailable(
            "Redis is not installed. Run `sudo apt-get install redis-server`, or give --redis-url."
        )
    options = [word for name, value in _OPTIONS.items() for word in (f"--{name}", value)]
    process = Child("redis", [program, *options], descriptors=[lock], folder=folder)
    process.start()
    try:
        yield PrivateRedis(socket_url(folder, lock), process)
    finally:
        stop([process], STOP_SECONDS)


def socket_url(folder: Path, descriptor: int) -> str:
    """A socket's path must be short, so a deep folder is reached through its open descriptor."""
    path = os.fsencode(folder / SOCKET)
    if len(path) > LONGEST_SOCKET_PATH:
        return f"unix:///proc/{os.getpid()}/fd/{descriptor}/{SOCKET}"
    return f"unix://{quote(path)}"
