"""A Redis of our own in the data folder. It has no port, and syncs a write before it answers."""

import os
import shutil
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote, unquote

import structlog
from redis import Redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from cli.service.children import Child, stop
from cli.service.folder import DataFolder
from cli.terminal import Unavailable
from sandbox.limits import MB
from store.db.database import RedisError

SOCKET = "redis.sock"
LOG = "redis.log"
LONGEST_SOCKET_PATH = 100
STOP_SECONDS = 30
RESERVE_BYTES = 64 * MB
"""Of the disk, for the turns in flight when it fills."""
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
_RELEASED = {"maxmemory": "0", "min-replicas-to-write": "0"}
_NO_NEW_WORK = _RELEASED | {"maxmemory": "1"}
_READ_ONLY = _NO_NEW_WORK | {"min-replicas-to-write": "1"}
log = structlog.get_logger()


class PrivateRedis:
    """Redis exits when a synced write finds no room, so it is told to stop before that."""

    def __init__(self, program: str, folder: Path, lock: int) -> None:
        self.url = socket_url(folder, lock)
        self.process = Child("redis", [], descriptors=[lock], folder=folder)
        self._program = program
        self._folder = folder
        self._lock = lock
        self._brakes: dict[str, str] | None = _RELEASED
        self._client = Redis.from_url(self.url, socket_timeout=1, retry=Retry(NoBackoff(), 0))

    @property
    def disk_is_full(self) -> bool:
        return _brakes_for(self._lock) != _RELEASED

    def mind_the_disk(self) -> None:
        brakes = _brakes_for(self._lock)
        words = (it for name, value in (_OPTIONS | brakes).items() for it in (f"--{name}", value))
        self.process.command = [self._program, *words]  # For its next start.
        if brakes == self._brakes:
            return
        self._brakes = None  # Not known, until Redis has confirmed them.
        with suppress(RedisError):
            for name, value in brakes.items():
                self._client.config_set(name, value)
            self._brakes = brakes
            event = "disk has room" if brakes == _RELEASED else "disk full"
            log.warning(event, folder=str(self._folder))


@contextmanager
def private_redis(folder: Path, lock: int) -> Iterator[PrivateRedis]:
    """Redis holds the folder's lock too, so that two never write there at once."""
    program = shutil.which("redis-server") or shutil.which("valkey-server")
    if program is None:
        raise Unavailable(
            "Redis is not installed. Run `sudo apt-get install redis-server`, or give --redis-url."
        )
    private = PrivateRedis(program, folder, lock)
    private.mind_the_disk()
    private.process.start()
    try:
        yield private
    finally:
        stop([private.process], STOP_SECONDS)


@contextmanager
def visiting(folder: DataFolder) -> Iterator[str]:
    """The URL of a running `serve`'s Redis, or else of one that runs for as long as we need it."""
    if is_running(folder):
        with folder.opened() as descriptor:
            yield socket_url(folder.path, descriptor)
    else:
        with folder.locked() as lock, private_redis(folder.path, lock) as private:
            yield private.url


def is_running(folder: DataFolder) -> bool:
    with folder.opened() as descriptor, socket.socket(socket.AF_UNIX) as probe:
        path = unquote(socket_url(folder.path, descriptor).removeprefix("unix://"))
        return probe.connect_ex(path) == 0


def has_run_in(folder: DataFolder) -> bool:
    """Its log may have been rotated away. Redis 6 has one data file, and later ones a folder."""
    return any((folder.path / it).exists() for it in (LOG, "appendonlydir", "appendonly.aof"))


def _brakes_for(folder: int) -> dict[str, str]:
    disk = shutil.disk_usage(folder)
    reserve = min(RESERVE_BYTES, disk.total // 10)
    if disk.free < reserve // 8:
        return _READ_ONLY
    return _NO_NEW_WORK if disk.free < reserve else _RELEASED


def socket_url(folder: Path, descriptor: int) -> str:
    """A socket's path must be short, so a deep folder is reached through its open descriptor."""
    path = os.fsencode(folder / SOCKET)
    if len(path) > LONGEST_SOCKET_PATH:
        return f"unix:///proc/{os.getpid()}/fd/{descriptor}/{SOCKET}"
    return f"unix://{quote(path)}"
