"""Keeping to budgets.

Work is reserved for in the write that begins it, and paid for in the write that ends it, so no
killed process can make either happen twice or not at all.

    a move       counts a turn, and holds tokens for its narration until the turn ends
    other calls  hold tokens from just before they are made until they are answered or withdrawn
"""

import math
from contextlib import suppress

from game.narrators.interface import Prompt
from game.refusals import Busy
from game.reports import Usage
from game.scenario import Scenario
from store import budgets, usage
from store.adventures import turns
from store.db.database import Database
from store.db.packing import Unreadable
from store.db.transaction import Transaction
from store.queue import model_calls
from store.queue.model_calls import CallRecord, Lease
from store.usage import DAY_SECONDS, ReplyTokens

CHARS_A_TOKEN_HELD = 2
"""Few texts take more tokens than this reckons."""
BYTES_A_TOKEN = 4
TOKENS_A_SECOND = 50
"""These two estimate a call that was cut short."""
HELD_RETRY_SECONDS = 2.0


class Purse:
    """The budgets that apply come with the transaction's first read. Only they cost a second."""

    def __init__(self, tx: Transaction, owner: str, player_id: str) -> None:
        self._tx = tx
        self._owner = owner
        self._budgets = budgets.read_applying(tx, owner, player_id)

    @property
    def is_capped(self) -> bool:
        return any(it.tokens_per_day is not None for it in self._budgets().values())

    def refusal_of_move(self) -> Busy | None:
        """If there is none, the write goes ahead only while that is still so."""
        return self._refusal(usage.day_of(self._tx.now()), self._budgets())

    def allows_call(self, day: int, own_hold: int) -> bool:
        """Likewise. What the call's own turn holds is not counted against it."""
        raised = {
            who: budgets.Budget().but(tokens_per_day=it.tokens_per_day + own_hold)
            for who, it in self._budgets().items()
            if it.tokens_per_day is not None
        }
        return self._refusal(day, raised) is None

    def _refusal(self, day: int, limits: dict[str, budgets.Budget]) -> Busy | None:
        tx, passing = self._tx, None
        so_far = {who: usage.read_so_far(tx, who, day) for who in limits}
        for who, budget in limits.items():
            moves, tokens, now = budget.turns_per_day, budget.tokens_per_day, so_far[who]()
            whose = "key" if who == self._owner else "player"
            if moves is not None and now.turns >= moves:
                return _spent(whose, "turns", moves, (day + 1) * DAY_SECONDS - tx.now())
            if tokens is not None and now.tokens >= tokens:
                return _spent(whose, "tokens", tokens, (day + 1) * DAY_SECONDS - tx.now())
            if tokens is not None and now.tokens + now.held >= tokens:
                passing = _all_held(whose)
        if passing is None:
            for who, budget in limits.items():
                usage.require_below(tx, who, day, budget.turns_per_day, budget.tokens_per_day)
        return passing


def hold_for_narration(scenario: Scenario, replies: ReplyTokens) -> int:
    chars = scenario.max_chars + len(scenario.instructions or "")
    return chars // CHARS_A_TOKEN_HELD + replies.given(scenario.max_tokens)


def reserve(db: Database, lease: Lease) -> CallRecord | None:
    """For a script's call or a summary. None if the budget is spent, or the call withdrawn."""

    def write(tx: Transaction) -> CallRecord | None:
        is_held, found = model_calls.watch_lease(tx, lease), model_calls.read(tx, lease.call_id)
        turn = turns.read_head(tx, lease.turn_id)
        record = found() if is_held() else None
        if not (record and record.awaits_reservation and (bill := record.bill) and bill.replies):
            return record
        prompt = record.call.prompt
        own_hold = head.held if not record.background and (head := turn()) else 0
        if not Purse(tx, bill.owner, bill.player_id).allows_call(bill.day, own_hold):
            return None
        held = len(_asked(prompt)) // CHARS_A_TOKEN_HELD + bill.replies.given(prompt.max_tokens)
        usage.hold(tx, bill, held)
        model_calls.rewrite(tx, lease.call_id, record := record.but(held=held))
        return record

    return db.transact(write, even_if_full=True)


def close_and_pay(tx: Transaction, call_id: str, record: CallRecord, used: Usage) -> None:
    model_calls.close(tx, call_id)
    if record.held:  # A fail-over may have lost the reservation since this process made it.
        record = model_calls.read(tx, call_id)() or record
    if record.bill:
        usage.count_calls(tx, record.bill, used, record.held)


def abandon(tx: Transaction, call_id: str) -> Usage:
    """Withdraw a call. Returns what it counts for: an estimate, if the model was at work on it."""
    found, holder = model_calls.watch(tx, call_id), model_calls.read_holder(tx, call_id)
    model_calls.withdraw(tx, call_id)
    used = Usage()
    with suppress(Unreadable):
        if (record := found()) and (bill := record.bill):
            if holder() and bill.replies and not record.awaits_reservation:
                used = _estimate(record.call.prompt, bill.replies, model_calls.age(tx, call_id))
            usage.count_calls(tx, bill, used, record.held)
    return used


def _estimate(prompt: Prompt, replies: ReplyTokens, seconds: float) -> Usage:
    size = len(_asked(prompt).encode(errors="surrogatepass"))
    return Usage(
        calls=1,
        input_tokens=math.ceil(size / BYTES_A_TOKEN),
        output_tokens=min(math.ceil(seconds * TOKENS_A_SECOND), replies.given(prompt.max_tokens)),
        estimated=True,
    )


def _asked(prompt: Prompt) -> str:
    shape = (prompt.json_schema or "", *prompt.choices)
    return "".join((prompt.instructions or "", prompt.context, *shape))


def _spent(whose: str, unit: str, limit: int, wait: float) -> Busy:
    message = f"This {whose} has used up today's budget of {limit:,} {unit}. It renews at 0:00 UTC."
    return Busy("budget_exceeded", message, whose=whose, limit=f"{unit}_per_day", retry_after=wait)


def _all_held(whose: str) -> Busy:
    message = f"The rest of this {whose}'s budget for today is reserved for turns under way."
    details = {"whose": whose, "limit": "tokens_per_day", "retry_after": HELD_RETRY_SECONDS}
    return Busy("budget_exceeded", message, **details)
