"""Restoring a backup. It overwrites nothing, and writes nothing unless the whole file is sound."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from game.refusals import Conflict, Invalid
from lifecycle.archive import archiving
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
from store import api_keys, players, scenarios
from store.adventures import heads, listings, sizes, turns
from store.adventures.records import Records
from store.adventures.turn_heads import TurnHead
from store.archive.objects import ArchiveUnavailable
from store.archive.opening import open_archive
from store.db import keyspace
from store.db.database import Database
from store.db.packing import Unreadable, parse, unpack
from store.db.transaction import Transaction
from store.scenario_heads import ScenarioHead


def restore(
    db: Database, path: Path, warn: Callable[[str], None], *, only_missing: bool
) -> Counter[str]:
    """Returns how many records of each kind were written. `warn` is told of the rest."""
    # Every `serve` enrols the same player for its link, so one who is there is merely left alone.
    taken = sum(it.kind != "player" and _is_there(db, it) for it in _read(path))
    if taken and not only_missing:
        raise Conflict(
            "not_empty",
            "Some of what the backup holds is there already, and would be overwritten. "
            "Restore into a new data folder or an empty Redis, or give --only-missing.",
        )
    counts, archive = Counter[str](), open_archive(db.settings)
    is_archiving = bool(db.settings.archive_url)
    for record in _read(path):
        if _is_there(db, record):
            continue
        try:
            db.transact(partial(_write, record))
            counts[record.kind] += 1
        except Unreadable:  # It was damaged before the backup was made.
            warn(left_out(f"{record.kind} {getattr(record, 'id', '')}"))
        if isinstance(record, AdventureRecord) and is_archiving:
            try:  # At once, since Redis may have no room for all that was archived.
                archiving.tend(db, archive, record.id, db.settings.archive_after_seconds)
            except ArchiveUnavailable as error:
                is_archiving = False
                warn(f"{error.cause} The rest goes into Redis, until the service can archive it.")
    return counts


def _read(path: Path) -> Iterator[Record]:
    try:
        with path.open("rb") as file:
            yield from files.read(file)
    except files.LaterFormat as error:
        message = f"{path} has format version {error.version}, which needs a later Talehost."
        raise Invalid("unknown_format", message) from None
    except Unreadable:
        raise Invalid("bad_backup", f"{path} is not a Talehost backup, or is damaged.") from None


def _is_there(db: Database, record: Record) -> bool:
    match record:
        case KeyRecord():
            return db.redis.hexists(keyspace.KEYS, record.id) or _is_revoked(db, record.id)
        case RevokedRecord():
            return _is_revoked(db, record.id)
        case BudgetRecord():
            return bool(db.redis.hexists(keyspace.BUDGETS, record.name))
        case PlayerRecord():
            return bool(db.redis.exists(keyspace.player(record.id)))
        case ScenarioRecord():
            return bool(db.redis.exists(keyspace.scenario(record.id)))
        case (
            AdventureRecord(id=owner)
            | TurnRecord(adventure_id=owner)
            | ChangeRecord(adventure_id=owner)
        ):
            return db.transact(lambda tx: heads.exists(tx, owner))


def _is_revoked(db: Database, key_id: str) -> bool:
    return bool(db.redis.sismember(keyspace.REVOKED, key_id))


def _write(record: Record, tx: Transaction) -> None:
    match record:
        case KeyRecord():
            api_keys.put(tx, parse(api_keys.Key, record.value))
        case RevokedRecord():
            tx.write.sadd(keyspace.REVOKED, record.id)
        case BudgetRecord():
            tx.write.hset(keyspace.BUDGETS, record.name, record.value)
        case PlayerRecord():
            players.add(tx, parse(players.Player, record.fields["head"]))
            tx.write.hset(keyspace.player(record.id), mapping=record.fields)
        case ScenarioRecord():
            tx.write.hset(keyspace.scenario(record.id), mapping=record.fields)
            head = parse(ScenarioHead, record.fields["head"])
            head = head.but(stored_bytes=sum(map(len, record.fields.values())))
            scenarios.write(tx, head)
            scenarios.add_to_indexes(tx, head)
            sizes.add_to_key(tx, head.owner, head.stored_bytes)
        case TurnRecord():
            with suppress(Unreadable):  # It was damaged before the backup was made.
                turn = unpack(TurnHead, record.fields.get("head", b""))
                tx.write.hset(keyspace.turn(turn.id), mapping=record.fields)
                turns.list_ended(tx, turn)
        case ChangeRecord():
            adventures.write_change(Records(tx, record.adventure_id), record)
        case AdventureRecord():
            records = Records(tx, record.id)
            adventure = parse(heads.AdventureHead, record.hashes["main"]["head"])
            adventures.write(records, record, adventure)
            listings.add(records, adventure)
            sizes.count_write(tx, adventure)
