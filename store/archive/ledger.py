"""Redis's record of the work that the archive has ahead of it."""

from typing import Literal, NamedTuple, get_args

from store.archive.objects import Place
from store.db import keyspace
from store.db.database import Database
from store.db.transaction import Later, Transaction, as_is, as_texts

Move = Literal["archived", "woken", "traces_archived", "traces_woken"]
MOVES: tuple[Move, ...] = get_args(Move)
MARKS = "0" * 24
"""Marks are kept as if they were the objects of an adventure with this id."""


class Mark(NamedTuple):
    """An empty object that says whose an archive is. It is written before the first other one."""

    place: Place
    is_written: bool


def watch_mark(tx: Transaction) -> Later[Mark]:
    """A Redis that has none yet gives a new one each time."""
    name = tx.watch(as_is, "HGET", keyspace.ARCHIVE_MARK, "name")
    is_written = tx.ask(bool, "HEXISTS", keyspace.ARCHIVE_MARK, "written")
    return lambda: Mark(Place(MARKS, name().decode()) if name() else Place.new(MARKS), is_written())


def lacks_mark(db: Database) -> bool:
    """Whether it has archived adventures and no mark, as an earlier release leaves it."""
    is_marked = db.redis.hexists(keyspace.ARCHIVE_MARK, "written")
    return not is_marked and bool(db.redis.exists(keyspace.ARCHIVED))


def write_mark(tx: Transaction, mark: Mark) -> None:
    tx.write.hset(keyspace.ARCHIVE_MARK, "name", mark.place.name)
    if mark.is_written:
        tx.write.hset(keyspace.ARCHIVE_MARK, "written", 1)


def look_at(tx: Transaction, adventure_id: str, unused_since: float) -> None:
    """Once the idle time has passed from then, unless it is due sooner already."""
    tx.write.zadd(keyspace.ARCHIVING, {adventure_id: unused_since}, lt=True)


def discard(tx: Transaction, place: Place, at: float) -> None:
    tx.write.zadd(keyspace.DISCARDS, {str(place): at})


def discard_all_of(tx: Transaction, adventure_id: str) -> None:
    discard(tx, Place(adventure_id, ""), 0)


def watch_discard(tx: Transaction, place: Place) -> Later[float | None]:
    return tx.watch(lambda it: it and float(it), "ZSCORE", keyspace.DISCARDS, str(place))


def keep(tx: Transaction, place: Place) -> None:
    tx.write.zrem(keyspace.DISCARDS, str(place))


def count(tx: Transaction, move: Move, number: int = 1) -> None:
    tx.write.hincrby(keyspace.TOTALS, f"archive:{move}", number)


def claim(db: Database, index: str, most: int, age: float, lease: float) -> list[str]:
    """Members whose time lies `age` back. They are put off, and come up again after a kill."""

    def write(tx: Transaction) -> list[str]:
        latest = tx.now() - age
        members = tx.ask(as_texts, "ZRANGEBYSCORE", index, "-inf", latest, "LIMIT", 0, most)()
        scores = {it: tx.watch(as_is, "ZSCORE", index, it) for it in members}
        ours = [it for it, score in scores.items() if score() and float(score()) <= latest]
        if ours:
            tx.write.zadd(index, dict.fromkeys(ours, latest + lease))
        return ours

    return db.transact(write, even_if_full=True)
