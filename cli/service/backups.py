"""`talehost backup` and `talehost restore`."""

import os
import stat
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from cli.service.connecting import connect, store_settings
from cli.service.folder import DataFolder, require_own
from cli.service.private_redis import LOG, has_run_in, is_running, visiting
from cli.terminal import Unavailable, show, warn
from game.refusals import Invalid
from lifecycle.backup.restoring import restore
from lifecycle.backup.saving import save
from store.archive.objects import ArchiveUnavailable
from store.archive.opening import folder_named
from store.db.database import Database, RedisError


def write_backup(file: Path, data_dir: Path, redis_url: str | None) -> None:
    """An earlier backup of that name gives way only to a complete file that holds something."""
    _require_plain(file)
    file = file.resolve()  # Else a link would be replaced, and not what it points to.
    folder = DataFolder(data_dir)
    if not (redis_url or has_run_in(folder)):
        message = f"{folder.path} holds no Talehost data. Give --data-dir or --redis-url."
        raise Invalid("no_data", message)
    if not (redis_url or (folder.path / LOG).exists() or is_running(folder)):
        require_own(folder.path)  # Redis would make a new log.
    holes: list[str] = []
    with (
        _database(folder, redis_url, file) as db,
        tempfile.TemporaryDirectory(dir=file.parent) as aside,
    ):
        draft = Path(aside) / file.name
        draft.touch(0o600)
        with draft.open("wb") as written:
            counts = save(db, written, holes.append)
            written.flush()
            os.fsync(written)
        if not (counts["key"] or counts["scenario"]):
            message = "This Redis holds no Talehost data. Check --data-dir or --redis-url."
            raise Invalid("no_data", message)
        for hole in holes:
            warn(hole)
        _replace(file, draft, holes)
    show(f"Saved {_told(counts)} to {file}.")


def restore_backup(
    file: Path,
    data_dir: Path,
    redis_url: str | None,
    *,
    only_missing: bool,
    adventure_id: str | None = None,
) -> None:
    _require_plain(file)
    folder = DataFolder(data_dir)
    if not (redis_url or is_running(folder)):
        require_own(folder.path)
    with _database(folder, redis_url, file) as db:
        if archive_folder := folder_named(db.settings.archive_url):
            require_own(archive_folder)
        counts = restore(db, file, warn, only_missing=only_missing, adventure_id=adventure_id)
    show(f"Restored {_told(counts)}.")
    if only_missing and counts["adventure"] and not adventure_id:
        warn("Any player who was erased since the backup is back too. Erase them again.")
    if only_missing and counts["key"]:
        warn("Keys have come back. If any was revoked in another Redis, revoke it here too.")


def _replace(file: Path, draft: Path, holes: list[str]) -> None:
    """An earlier backup that may have the last good copy of something is kept."""
    listing = file.with_name(f"{file.name}.left-out")
    earlier_holes = listing.read_text().splitlines() if listing.exists() else []
    if file.exists() and set(holes).difference(earlier_holes):
        made = datetime.fromtimestamp(file.stat().st_mtime, UTC)
        kept = file.rename(file.with_name(f"{file.name}.before-damage-{made:%Y%m%d-%H%M%S-%f}"))
        warn(f"The earlier backup may still hold that, and is kept as {kept}.")
    listing.unlink(missing_ok=True)  # First, so that after a kill it describes no other file.
    draft.replace(file)
    if holes:
        listing.write_text("".join(f"{it}\n" for it in holes))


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
