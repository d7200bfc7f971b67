"""Restoring a backup. It overwrites nothing, and writes nothing unless the whole file is sound."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from game.refusals import Conflict, Invalid
from lifecycle.archive import archiving, checking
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
from store.archive.objects import Archive, ArchiveUnavailable
from store.archive.opening import open_archive
from store.db import keyspace
from store.db.database import Database
from store.db.packing import Unreadable, parse, unpack
from store.db.transaction import Transaction
from store.scenario_heads import ScenarioHead

_IS_THERE = "The file holds that adventure, but it is there already. Delete it first."
_NOT_EMPTY = (
    "Some of what the backup holds is there already, and would be overwritten. "
    "Restore into a new data folder or an empty Redis, or give --only-missing."
)


def restore(
    db: Database,
    path: Path,
    warn: Callable[[str], None],
    *,
    only_missing: bool,
    adventure_id: str | None = None,
) -> Counter[str]:
    """Returns how many records of each kind were written. `warn` is told of the rest."""

    def chosen() -> Iterator[Record]:
        return (it for it in _read(path) if adventure_id in (None, _adventure_of(it)))

    found = _survey(db, chosen())
    if not found.adventures and (adventure_id or found.kinds == {"turn"}):
        wanted = "that adventure" if adventure_id else "any adventure, but only traces of turns"
        raise Invalid("nothing_to_restore", f"{path} does not hold {wanted}.")
    if found.is_any_there and not only_missing:
        raise Conflict("not_empty", _IS_THERE if adventure_id else _NOT_EMPTY)

    counts, archive = Counter[str](), open_archive(db.settings)

    def with_archive(work: Callable[[Database, Archive], None]) -> bool:
        try:
            work(db, archive)
        except ArchiveUnavailable as error:
            warn(f"{error.cause} The rest goes into Redis, and stays there until this is mended.")
            return False
        return True

    is_archiving = bool(db.settings.archive_url) and with_archive(checking.require_ours)
    after = db.settings.archive_after_seconds
    for record in chosen():
        # Erasing a player finds turns through their adventure, so none may be left without one.
        owner = _adventure_of(record)
        if (owner and owner not in found.adventures) or _is_there(db, record):
            continue
        try:
            db.transact(partial(_write, record))
            counts[record.kind] += 1
        except Unreadable:  # It was damaged before the backup was made.
            warn(left_out(f"{record.kind} {getattr(record, 'id', '')}"))
        if isinstance(record, AdventureRecord) and is_archiving:
            # At once, since Redis may have no room for all that was archived.
            is_archiving = with_archive(
                partial(archiving.tend, adventure_id=record.id, after=after)
            )
    return counts


@dataclass
class _Survey:
    kinds: set[str] = field(default_factory=set)
    adventures: set[str] = field(default_factory=set)
    is_any_there: bool = False


def _survey(db: Database, records: Iterable[Record]) -> _Survey:
    found, scenario_ids = _Survey(), set[str]()
    for record in records:
        found.kinds.add(record.kind)
        # Every `serve` enrols the same player for its link, so one who is there is left alone.
        if not found.is_any_there and record.kind != "player":
            found.is_any_there = _is_there(db, record)
        if isinstance(record, ScenarioRecord):
            scenario_ids.add(record.id)
        elif isinstance(record, AdventureRecord):
            found.adventures.add(record.id)
            with suppress(Unreadable):
                needed = heads.parsed(record.hashes["main"]["head"]).scenario_id
                if not (needed in scenario_ids or db.redis.exists(keyspace.scenario(needed))):
                    message = f"The adventure needs scenario {needed}. Restore that first."
                    raise Conflict("no_scenario", message)
    return found


def _adventure_of(record: Record) -> str | None:
    if isinstance(record, TurnRecord | ChangeRecord):
        return record.adventure_id
    return record.id if isinstance(record, AdventureRecord) else None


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
