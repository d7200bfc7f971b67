"""`talehost backup` and `talehost restore`."""

import os
import stat
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from cli.service.connecting import connect, store_settings
from cli.service.folder import DataFolder
from cli.service.private_redis import has_run_in, visiting
from cli.terminal import Unavailable, show, warn
from game.refusals import Invalid
from lifecycle.backup.restoring import restore
from lifecycle.backup.saving import save
from store.archive.objects import ArchiveUnavailable
from store.db.database import Database, RedisError


def write_backup(file: Path, data_dir: Path, redis_url: str | None) -> None:
    """An earlier backup of that name is replaced only by a whole one that holds something."""
    _require_plain(file)
    file = file.resolve()  # Else a link would be replaced, and not what it points to.
    folder = DataFolder(data_dir)
    if not (redis_url or has_run_in(folder)):
        message = f"{folder.path} holds no Talehost data. Give --data-dir or --redis-url."
        raise Invalid("no_data", message)
    with (
        _database(folder, redis_url, file) as db,
        tempfile.TemporaryDirectory(dir=file.parent) as aside,
    ):
        draft = Path(aside) / file.name
        draft.touch(0o600)
        with draft.open("wb") as written:
            counts = save(db, written, warn)
            written.flush()
            os.fsync(written)
        if not (counts["key"] or counts["scenario"]):
            message = "This Redis holds no Talehost data. Check --data-dir or --redis-url."
            raise Invalid("no_data", message)
        draft.replace(file)
    show(f"Saved {_told(counts)} to {file}.")


def restore_backup(
    file: Path, data_dir: Path, redis_url: str | None, *, only_missing: bool
) -> None:
    _require_plain(file)
    with _database(DataFolder(data_dir), redis_url, file) as db:
        counts = restore(db, file, warn, only_missing=only_missing)
    show(f"Restored {_told(counts)}.")
    if only_missing and counts["key"]:
        warn("Keys have come back. If any was revoked in another Redis, revoke it here too.")


def _require_plain(file: Path) -> None:
    """A backup is renamed into place, which would replace a device, and is read twice."""
    with suppress(OSError):  # It is new, or using it will say what is wrong.
        if not stat.S_ISREG(file.stat().st_mode):
            raise Invalid("not_a_file", f"{file} is a pipe or a device. Name an ordinary file.")


@contextmanager
def _database(folder: DataFolder, redis_url: str | None, file: Path) -> Iterator[Database]:
    with ExitStack() as stack:
        settings = store_settings(redis_url or stack.enter_context(visiting(folder)))
        db = connect(settings if redis_url else folder.with_archive(settings))
        try:
            yield db
        except RedisError as error:
            raise Unavailable(f"Redis failed: {error}") from None
        except ArchiveUnavailable as error:
            raise Unavailable(error.cause) from None
        except OSError as error:
            raise Unavailable(f"{file} cannot be used: {error.strerror}.") from None


def _told(counts: Counter[str]) -> str:
    kinds = ("scenario", "adventure", "turn", "key")
    return ", ".join(f"{counts[it]:,} {it}{'' if counts[it] == 1 else 's'}" for it in kinds)
