"""Model calls that no turn waits for. They are queued by a commit, and land in the inbox."""

from collections.abc import Iterable
from contextlib import suppress

from game.ai.inbox import Inbox, Result, outworn
from game.narrators.interface import Reply
from game.outcomes import Commit
from lifecycle import spending
from store.adventures import heads, inbox, sizes
from store.adventures.records import Records
from store.adventures.turn_heads import TurnHead
from store.db.database import Database
from store.db.packing import Unreadable, unpack
from store.db.transaction import Transaction
from store.queue import model_calls
from store.queue.model_calls import CallRecord, Lease


def post(records: Records, turn: TurnHead, commit: Commit, pinned: Inbox) -> None:
    """Only a commit adds keys to the inbox, so the turn's pinned copy has them all."""
    if dropped := outworn(pinned, commit.wanted):
        if any(pinned[key].status == "pending" for key in dropped):
            withdraw(records, (it for it in inbox.read_posted(records)() if it[0] in dropped))
        inbox.forget(records, dropped)
    inbox.write(records, {it.key: Result(asked_at=turn.created_at) for it in commit.background})
    for call in commit.background:
        record = CallRecord(
            adventure_id=records.id, turn_id=turn.id, call=call, background=True, bill=turn.bill
        )
        inbox.post(records, record, turn.owner, turn.host)


def land(db: Database, record: CallRecord, reply: Reply, lease: Lease) -> None:
    """A call that was withdrawn, or has gone to another process, leaves nothing."""
    key, result = record.call.key, Result().answered(record.call.prompt, reply)

    def write(tx: Transaction) -> None:
        records = Records(tx, record.adventure_id)
        is_held, results = model_calls.watch_lease(tx, lease), inbox.read(records)
        if not is_held():
            return
        spending.close_and_pay(tx, lease.call_id, record, reply.usage)
        inbox.unpost(records, key, lease.call_id)
        if pending := results().get(key):
            inbox.write(records, {key: result.but(asked_at=pending.asked_at)})
            sizes.count_write(tx, heads.identity(db, record.adventure_id))

    db.transact(write, even_if_full=True)


def withdraw(records: Records, posted: Iterable[tuple[str, str]]) -> None:
    for key, call_id in posted:
        spending.abandon(records.tx, call_id)
        inbox.unpost(records, key, call_id)


def post_again(records: Records, owner: str, outbox: Iterable[bytes]) -> None:
    """The calls that were under way when a backup was made."""
    for packed in outbox:
        with suppress(Unreadable):
            inbox.post(records, unpack(CallRecord, packed), owner, model_calls.NOBODY)
