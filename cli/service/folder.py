"""The data folder of `talehost serve`."""

import fcntl
import os
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cli.terminal import Unavailable
from store.settings import StoreSettings

LOCK_PATIENCE_SECONDS = 3


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()
        self.key_file = self.path / "admin-key"

    def with_archive(self, settings: StoreSettings) -> StoreSettings:
        """For its private Redis. A shared one may outlive this folder, so it has no default."""
        url = settings.archive_url or str(self.path / "archive")
        return settings.model_copy(update={"archive_url": url})

    @contextmanager
    def opened(self) -> Iterator[int]:
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            descriptor = os.open(self.path, os.O_RDONLY | os.O_DIRECTORY)
        except OSError as error:
            raise self._unusable(error) from None
        try:
            yield descriptor
        finally:
            os.close(descriptor)

    @contextmanager
    def locked(self) -> Iterator[int]:
        """Yields the descriptor that holds the lock. The kernel frees it however we end."""
        with self.opened() as descriptor:
            self._lock(descriptor)
            yield descriptor

    def admin_key(self) -> str | None:
        try:
            return self.key_file.read_text(encoding="utf-8-sig").strip() or None
        except FileNotFoundError:
            return None
        except OSError as error:
            raise self._unusable(error) from None

    def make_admin_key(self) -> str:
        key = f"thk_{secrets.token_hex(24)}"
        try:
            self.key_file.touch(0o600)
            self.key_file.write_text(key + "\n")
        except OSError as error:
            raise self._unusable(error) from None
        return key

    def _lock(self, descriptor: int) -> None:
        """The Redis of a service that was just killed may take a moment to go."""
        give_up_at = time.monotonic() + LOCK_PATIENCE_SECONDS
        while time.monotonic() < give_up_at:
            with suppress(BlockingIOError):
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return
            time.sleep(0.05)
        raise Unavailable(f"Another Talehost is using {self.path}. Choose another --data-dir.")

    def _unusable(self, error: OSError) -> Unavailable:
        return Unavailable(f"The data folder {self.path} cannot be used: {error.strerror}.")


def require_own(folder: Path) -> None:
    if os.geteuid() == 0 and folder.exists() and (owner := folder.stat().st_uid) != 0:
        raise Unavailable(
            f"{folder} was left alone, since root would make files there that its owner cannot "
            f"use. Run this as user {owner}, as with `sudo -u '#{owner}'`."
        )
