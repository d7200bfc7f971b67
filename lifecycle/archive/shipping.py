"""Writing records to the archive so that no kill loses them or leaves them behind."""

import math
from collections.abc import Callable, Iterable
from io import BytesIO

from lifecycle.backup import files
from lifecycle.backup.records import Record
from store.archive import ledger
from store.archive.objects import Archive, Place
from store.db.database import Database
from store.db.transaction import Transaction

GRACE_SECONDS = 600
"""Beyond the archive's timeout, how long an object may wait for Redis to name it."""


def ship(
    db: Database,
    archive: Archive,
    adventure_id: str,
    records: Iterable[Record],
    replace: Callable[[Transaction, Place], bool],
) -> bool:
    """Once they are safe, `replace` puts stubs in their place, or finds that they have changed.

    The object is listed for discarding before it is written, and the same write that names it
    takes it off that list. So whatever happens in between, it is either named or discarded.
    """
    place, content = Place.new(adventure_id), BytesIO()
    files.write(content, records)

    def announce(tx: Transaction) -> float:
        at = math.ceil(tx.now() + tx.settings.archive_timeout_seconds + GRACE_SECONDS)
        ledger.discard(tx, place, at)
        return at

    def name_it(tx: Transaction) -> bool:
        is_unclaimed = ledger.watch_discard(tx, place)() == discard_at
        ledger.keep(tx, place)
        if is_unclaimed and replace(tx, place):
            return True
        ledger.discard(tx, place, 0)
        return False

    leave_mark(db, archive)
    discard_at = db.transact(announce, even_if_full=True)
    archive.put(place, content.getvalue())
    return db.transact(name_it, even_if_full=True)


def fetch(archive: Archive, place: Place) -> list[Record]:
    return list(files.read(BytesIO(archive.get(place))))


def leave_mark(db: Database, archive: Archive) -> None:
    """Redis learns the name first, so that after a kill it does not take its mark for another's."""

    def choose(tx: Transaction) -> ledger.Mark:
        if not (mark := ledger.watch_mark(tx)()).is_written:
            ledger.write_mark(tx, mark)
        return mark

    if not (mark := db.transact(choose, even_if_full=True)).is_written:
        archive.put(mark.place, b"")
        written = mark._replace(is_written=True)
        db.transact(lambda tx: ledger.write_mark(tx, written), even_if_full=True)
