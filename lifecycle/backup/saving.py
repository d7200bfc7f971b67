"""Making a backup while the service runs. Each adventure is as its last commit left it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from typing import IO

from lifecycle.archive import traces
from lifecycle.archive.adventures import contents_of
from lifecycle.backup import adventures, files
from lifecycle.backup.records import (
    AdventureRecord,
    BudgetRecord,
    ChangeRecord,
    KeyRecord,
    PlayerRecord,
    Record,
    RevokedRecord,
    ScenarioRecord,
    TurnRecord,
    left_out,
)
from store.adventures import heads, turns
from store.adventures.heads import AdventureHead
from store.adventures.records import Records
from store.adventures.stubs import TRACE_FIELD, TraceStub
from store.archive.objects import Archive, Missing, Place
from store.archive.opening import open_archive
from store.db import keyspace
from store.db.database import Database
from store.db.packing import Unreadable
from store.db.transaction import Transaction, as_is, as_texts


def save(db: Database, file: IO[bytes], warn: Callable[[str], None]) -> Counter[str]:
    """Returns how many records there were of each kind. `warn` is told what is left out."""
    counts: Counter[str] = Counter()

    def counted() -> Iterator[Record]:
        for record in _records(db, warn):
            counts[record.kind] += 1
            yield record

    files.write(file, counted())
    return counts


def _records(db: Database, warn: Callable[[str], None]) -> Iterator[Record]:
    archive = open_archive(db.settings)
    for key_id, value in _named(db.redis.hgetall(keyspace.KEYS)).items():
        yield KeyRecord(id=key_id, value=value)
    for key_id in db.redis.smembers(keyspace.REVOKED):
        yield RevokedRecord(id=key_id.decode())
    for name, value in _named(db.redis.hgetall(keyspace.BUDGETS)).items():
        yield BudgetRecord(name=name, value=value)
    for player_id in as_texts(list(set(db.redis.sscan_iter(keyspace.PLAYERS, count=1000)))):
        if fields := _named(db.redis.hgetall(keyspace.player(player_id))):
            yield PlayerRecord(id=player_id, fields=fields)
    for scenario_id in _members(db, keyspace.index("scenarios")):
        # In batches: a scenario's revisions can be too much for one answer.
        head = db.redis.hget(keyspace.scenario(scenario_id), "head")
        fields = _named(dict(db.redis.hscan_iter(keyspace.scenario(scenario_id))))
        if head and db.redis.exists(keyspace.scenario(scenario_id)):
            yield ScenarioRecord(id=scenario_id, fields=fields | {"head": head})
            yield from _adventures_of(db, archive, scenario_id, warn)


def _adventures_of(
    db: Database, archive: Archive, scenario_id: str, warn: Callable[[str], None]
) -> Iterator[Record]:
    """An object that is missing fails the backup, which must not replace a good one."""
    for adventure_id in _members(db, keyspace.adventures_of(scenario_id)):
        try:
            yield from _adventure(db, archive, adventure_id, warn)
        except Missing:
            if heads.find(db, adventure_id):  # Else it has just been deleted.
                raise
        except Unreadable:
            warn(left_out(f"adventure {adventure_id}"))


def _adventure(
    db: Database, archive: Archive, adventure_id: str, warn: Callable[[str], None]
) -> Iterator[Record]:
    """An archived one is read where it is. Its object outlasts a waking."""
    head, record, turn_ids = db.transact(partial(_at_one_moment, adventure_id))
    if head is None:
        return
    changes = _changes(db, archive, head)
    if head.archived:
        kept, record = contents_of(archive, head)
        changes, record = _as_of(db.now(), kept, record)
    ended = (it for it in turn_ids if it != head.turn_in_flight)
    yield from _turns(db, archive, head.id, ended, warn)
    yield from changes
    record.hashes["main"]["head"] = head.but(turn_in_flight=None, archived="").to_json().encode()
    yield record


def _at_one_moment(
    adventure_id: str, tx: Transaction
) -> tuple[AdventureHead | None, AdventureRecord, list[str]]:
    records = Records(tx, adventure_id)
    head, record = heads.watch_anywhere(records), adventures.read(records)
    turn_ids = tx.ask(as_texts, "ZRANGE", records.keys.turns, 0, -1)
    return head(), record(), turn_ids()


def _changes(db: Database, archive: Archive, seen: AdventureHead) -> Iterator[ChangeRecord]:
    """Newest first. If the adventure is archived meanwhile, the rest are in its object."""

    def read(version: int, tx: Transaction) -> tuple[AdventureHead | None, bytes | None]:
        records = Records(tx, seen.id)
        value = tx.ask(as_is, "GET", records.keys.change(version))
        return heads.watch_anywhere(records)(), value()

    for version in range(seen.version, 0, -1):
        head, value = db.transact(partial(read, version))
        if head and head.archived:
            kept, _ = _as_of(db.now(), *contents_of(archive, head))
            yield from (it for it in kept if it.version <= version)
        if value is None or head is None or head.archived:
            return
        yield ChangeRecord(adventure_id=seen.id, version=version, value=value)


def _as_of(
    now: float, changes: list[ChangeRecord], record: AdventureRecord
) -> tuple[Iterator[ChangeRecord], AdventureRecord]:
    """Without what has expired in the archive, and without what only the archive keeps."""
    living = (it for it in changes if (it.expires_at or 0) > now)
    expired = {name for name, at in record.expiries.items() if at <= now}
    return (it.model_copy(update={"expires_at": None}) for it in living), AdventureRecord(
        id=record.id,
        hashes=record.hashes,
        lists={name: items for name, items in record.lists.items() if name not in expired},
        events={} if "events" in expired else record.events,
    )


def _turns(
    db: Database,
    archive: Archive,
    adventure_id: str,
    turn_ids: Iterable[str],
    warn: Callable[[str], None],
) -> Iterator[TurnRecord]:
    @lru_cache(maxsize=4)
    def bundle_at(place: Place) -> dict[str, TurnRecord]:
        try:
            return traces.bundle_at(archive, place)
        except Unreadable:  # Else it would be fetched again for each of its turns.
            return {}

    is_any_damaged = False
    for turn_id in turn_ids:
        try:
            fields = db.transact(partial(_turn_fields, turn_id))
            if TRACE_FIELD in fields:
                stub = TraceStub.parse(fields[TRACE_FIELD])
                fields = traces.fields_of(bundle_at(stub.place)[turn_id], stub)
            if fields:
                yield TurnRecord(adventure_id=adventure_id, fields=fields)
        except (Unreadable, KeyError):
            is_any_damaged = True
    if is_any_damaged:
        warn(left_out(f"trace of some turns of adventure {adventure_id}"))


def _turn_fields(turn_id: str, tx: Transaction) -> dict[str, bytes]:
    return turns.read_fields(tx, turn_id)()


def _members(db: Database, index: str) -> list[str]:
    return [it.decode() for it in db.redis.zrange(index, 0, -1)]


def _named(fields: dict[bytes, bytes]) -> dict[str, bytes]:
    return {name.decode(): value for name, value in fields.items()}
