"""Deciding what leaves Redis, and which objects nothing needs. Every API process does it."""

from collections.abc import Callable
from functools import partial

import structlog

from game.refusals import Busy
from lifecycle import tidying
from lifecycle.archive import adventures, checking, shipping, traces
from store.adventures import heads, sizes
from store.adventures.heads import AdventureHead
from store.adventures.records import Records
from store.archive import ledger
from store.archive.objects import Archive, ArchiveUnavailable, Place
from store.db import keyspace
from store.db.database import Database, RedisError
from store.db.packing import Unreadable
from store.db.paging import rank
from store.db.transaction import Transaction

BATCH = 20
SECOND_TRY_SECONDS = 60
log = structlog.get_logger()


def do_some(db: Database, archive: Archive) -> bool:
    """Returns whether there may be more to do at once."""
    if ledger.lacks_mark(db):
        checking.require_ours(db, archive)
        shipping.leave_mark(db, archive)
    after = db.settings.archive_after_seconds
    pause, is_behind = min(after, SECOND_TRY_SECONDS), False
    chores: dict[str, tuple[float, Callable[[str], None]]] = {
        keyspace.DISCARDS: (0, partial(_discard, db, archive)),
        keyspace.ARCHIVING: (after, partial(tend, db, archive, after=after)),
    }
    for index, (age, chore) in chores.items():
        if not db.redis.zcount(index, "-inf", db.now() - age):
            continue
        checking.require_ours(db, archive)
        claimed = ledger.claim(db, index, BATCH, age, pause)
        for member in claimed:
            try:
                chore(member)
            except (RedisError, ArchiveUnavailable):
                raise
            except Exception as fault:  # It comes up again, and holds up no other.
                if not isinstance(fault, Busy):
                    log.exception("archiving failed", id=member)
        is_behind |= len(claimed) == BATCH
    return is_behind


def tend(db: Database, archive: Archive, adventure_id: str, after: float) -> None:
    """Archive its old traces, and itself too if nobody has used it for `after` seconds."""
    now = db.now()
    # Those of half the age go along, so that a bundle is worth its trip.
    traces.put_away(db, archive, adventure_id, now - after / 2)
    try:
        if _if_idle(db, adventure_id, now - after):
            tidying.tidy(db, adventure_id)
            head = _if_idle(db, adventure_id, now - after)
            if head and adventures.put_away(db, archive, head):
                return
        db.transact(partial(_plan, adventure_id, after), even_if_full=True)
    except Unreadable as error:
        log.error("record unreadable", adventure_id=adventure_id, cause=str(error))
        db.redis.zadd(keyspace.ARCHIVING, {adventure_id: now}, xx=True)


def _if_idle(db: Database, adventure_id: str, since: float) -> AdventureHead | None:
    head = heads.find(db, adventure_id)
    if head is None or head.archived or head.turn_in_flight or head.used_at > since:
        return None
    is_trying = db.redis.zcount(keyspace.adventure(adventure_id).turns, rank(since), "+inf")
    return None if is_trying else head


def _plan(adventure_id: str, after: float, tx: Transaction) -> None:
    head = heads.watch_anywhere(Records(tx, adventure_id))()
    if head and not head.archived:
        soonest = tx.now() - after + min(after / 2, SECOND_TRY_SECONDS)
        since = max(min(head.used_at, tx.now() - after / 2), soonest)
        tx.write.zadd(keyspace.ARCHIVING, {adventure_id: since})
        return
    if head:  # Traces that were woken without it have left again.
        sizes.add(tx, head, head.measured_bytes - sizes.read(tx, head)().adventure)
        tx.write.zrem(keyspace.sizes(head.owner), adventure_id)
    tx.write.zrem(keyspace.ARCHIVING, adventure_id)


def _discard(db: Database, archive: Archive, member: str) -> None:
    """A place with no name stands for all that a deleted adventure had."""
    place = Place.parse(member)
    places = [place] if place.name else archive.places_of(place.adventure_id)
    # Asked after the listing: if a restore has brought it back, some may be its new objects.
    if place.name or not db.transact(lambda tx: heads.exists(tx, place.adventure_id)):
        for each in places:
            archive.delete(each)
    db.redis.zrem(keyspace.DISCARDS, member)
