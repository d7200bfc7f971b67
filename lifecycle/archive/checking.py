"""Whether the archive works, and is the one that this Redis has used so far."""

from collections.abc import Iterator
from contextlib import suppress

from lifecycle.archive.adventures import contents_of
from store.adventures import heads, listings
from store.adventures.heads import AdventureHead
from store.archive import ledger
from store.archive.objects import HOW_TO_MEND, Archive, ArchiveUnavailable, Missing, Place
from store.archive.opening import open_archive
from store.db import keyspace
from store.db.database import Database
from store.db.packing import Unreadable

SAMPLE = 5


def check_archive(db: Database) -> str:
    """A sentence on what was found. Raises `ArchiveUnavailable`, or `Invalid` for a bad setting."""
    url, count = db.settings.archive_url, listings.count_archived(db)
    if not (url or count):
        return "No archive is set, so every adventure stays in Redis. See TALEHOST_ARCHIVE_URL."
    archive, probe = open_archive(db.settings), Place.new(keyspace.new_id())
    require_ours(db, archive)
    archive.put(probe, probe.name.encode())
    try:
        is_same = archive.get(probe) == probe.name.encode()
        is_listed = archive.places_of(probe.adventure_id) == [probe]
    finally:
        archive.delete(probe)
    if not (is_same and is_listed):
        raise ArchiveUnavailable(f"The archive at {url} did not give back what was written to it.")
    sample = list(_sample(db))
    for head in sample:
        try:
            contents_of(archive, head)
        except Unreadable:
            fact = f"The archive's object of adventure {head.id} is damaged."
            raise ArchiveUnavailable(f"{fact} {HOW_TO_MEND}") from None
    return (
        f"The archive at {url} works. Adventures in it: {count:,}. Read as a test: {len(sample)}."
    )


def require_ours(db: Database, archive: Archive) -> None:
    """An empty mount point would take objects that are then lost, and pass for erased.

    In the archive of another Redis, such as the one that ours was restored from, a deletion would
    remove objects that the other still needs.
    """
    if places := [it.place for it in _sample(db)]:
        if not any(it in archive.places_of(it.adventure_id) for it in places):
            raise Missing(places[0])
        return
    ours, marks = db.transact(lambda tx: ledger.watch_mark(tx)()), archive.places_of(ledger.MARKS)
    if ours.place in marks:
        return
    if ours.is_written:
        raise ArchiveUnavailable(
            "The archive is not the one used so far. Check TALEHOST_ARCHIVE_URL, and that its "
            f"storage is mounted. To begin a new one, delete {keyspace.ARCHIVE_MARK} in Redis."
        )
    if marks:
        raise ArchiveUnavailable(
            "The archive belongs to another Redis. Name an empty one in TALEHOST_ARCHIVE_URL or, "
            f"if that Redis is gone for good, delete the object whose name begins {ledger.MARKS}."
        )


def _sample(db: Database) -> Iterator[AdventureHead]:
    for adventure_id in db.redis.hrandfield(keyspace.ARCHIVED, SAMPLE):
        with suppress(Unreadable):
            if (head := heads.find(db, adventure_id.decode())) and head.archived:
                yield head
