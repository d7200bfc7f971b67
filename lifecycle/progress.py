"""Moving a turn on. Each step is one read and one write, and does nothing if another came first.

    queued --run_job--> awaiting_model --answer--> running --run_job--> completed

A hook that calls the model adds rounds of its own, in which the turn is `running`.
A full Redis takes no new turn, but one that was acknowledged is seen through.
"""

from dataclasses import replace
from functools import partial

from game.adventure import Adventure
from game.narrators.interface import Reply
from game.outcomes import NARRATION, Answers, Commit, NeedsModel, Paused, TurnInputs
from game.refusals import Conflict, NotFound
from game.reports import TurnError
from game.settings import GameSettings
from game.turn import advance
from game.working_turn import Runtime
from lifecycle import background, ending, indexing, intake, snapshots, spending, versions
from sandbox.calls import Runner
from sandbox.limits import MB
from store import scenarios
from store.adventures import contents, heads, mods, steps, turns
from store.adventures.heads import AdventureHead
from store.adventures.records import Records
from store.adventures.turn_heads import Turn, TurnHead
from store.db.database import Database
from store.db.transaction import Transaction
from store.queue import jobs, model_calls
from store.queue.jobs import Ticket
from store.queue.model_calls import CallRecord, Lease

MOST_RETRIES_MARKED = 50
"""Of one turn, when it is undone."""
LIGHT_BYTES = MB // 4
"""A heavier scenario or adventure is always left to a worker, which shares its time out fairly."""


def run_job(db: Database, runner: Runner, limits: GameSettings, worker: str, job: str) -> float:
    """Returns the seconds of CPU that the job's hooks took."""
    ticket = Ticket.read(job)

    def write(tx: Transaction) -> float:
        found = turns.watch(tx, ticket.turn_id)
        step = _Step(db, Records(tx, ticket.adventure_id), ticket.turn_id, ticket.scenario_id)
        jobs.withdraw(tx, job)
        if (turn := found()) is None or turn.job != job:
            return 0
        step.take(turn.but(job=None, home=worker), {}, runner, limits)
        return step.cpu_seconds

    return db.transact(write, even_if_full=True)


def settle(
    db: Database, limits: GameSettings, record: CallRecord, reply: Reply, lease: Lease
) -> None:
    """Store what came of a call of the server's model: an answer or a failure, for any purpose."""
    if record.background:
        background.land(db, record, reply, lease)
    else:
        answer(db, limits, record.turn_id, record.call.key, reply, (record, lease))


def answer(
    db: Database,
    limits: GameSettings,
    turn_id: str,
    key: str,
    reply: Reply,
    call: tuple[CallRecord, Lease] | None = None,
) -> TurnHead:
    """Take the model's answer to one call. Giving the same one again is harmless."""
    record, lease = call or (None, None)

    def write(tx: Transaction) -> TurnHead:
        found, earlier = turns.watch(tx, turn_id), turns.read_answer(tx, turn_id, key)
        busy = jobs.read_busy(tx)
        is_held = not lease or model_calls.watch_lease(tx, lease)()
        if (turn := found()) is None:
            raise NotFound("turn")
        if earlier() == reply and key not in turn.calls:
            return turn
        if key not in turn.calls or not is_held:
            message = f"This turn is {turn.status}, and takes no output."
            raise Conflict("not_awaiting_model", message)
        if record and lease:
            spending.close_and_pay(tx, lease.call_id, record, reply.usage)
            turn = turn.but(spent=turn.spent + reply.usage)
        awaited = {other: call_id for other, call_id in turn.calls.items() if other != key}
        turn = turn.but(calls=awaited, status="running")
        if key == NARRATION:
            turn = turn.but(answered_at=tx.now())
        elif turn.paused_at and not awaited:
            turn = turn.but(paused_seconds=turn.paused_seconds + tx.now() - turn.paused_at)
        if turn.needs_worker and not awaited:
            turn = turn.but(job=jobs.enqueue(tx, turn, busy()))
        turns.write(tx, turn, **turns.packed_answer(key, reply))
        if turn.needs_worker or awaited:
            return turn
        step = _Step(db, Records(tx, turn.adventure_id), turn.id, turn.scenario_id)
        return step.take(turn, {key: reply}, None, limits)

    return db.transact(write, even_if_full=True)


class _Step:
    """One call of `advance`: what it reads, and how its outcome is written."""

    def __init__(self, db: Database, records: Records, turn_id: str, scenario_id: str) -> None:
        self.cpu_seconds = 0.0
        self._db = db
        self._records = records
        self._head = heads.watch(records)
        self._load = contents.read(records)
        self._fields = turns.read_fields(records.tx, turn_id)
        self._scenario = scenarios.read(records.tx, scenario_id)

    def take(
        self, turn: TurnHead, fresh: Answers, runner: Runner | None, limits: GameSettings
    ) -> Turn:
        records, head = self._records, self._head()
        body = turns.body_of(records, turn, self._fields())
        if error := self._hindrance(turn):
            return ending.end(records, head, turn, body.report.failing(error))
        revision, size = scenarios.weighed(self._db, turn.scenario_id, *turn.edition)
        before = self._load(revision.scenario.max_chars, body.inputs.taken_back)
        runtime = Runtime(
            turn.scenario_id,
            turn.adventure_id,
            revision,
            runner,
            limits,
            recall=partial(indexing.recall, records),
            first_entries=snapshots.first_entries(self._db, head),
        )
        paused = Paused(body.report, body.draft) if body.draft else None

        outcome = advance(runtime, before, body.inputs, {**body.answers, **fresh}, paused)

        self.cpu_seconds = (outcome.report.cpu_ms - body.report.cpu_ms) / 1000
        match outcome:
            case NeedsModel() if outcome.draft.bookmark:
                return self._pause(turn.but(needs_worker=True, paused_at=records.tx.now()), outcome)
            case NeedsModel():
                hooked = bool(revision.programs_with("output"))
                needs_worker = hooked or size + _size(before, outcome, body.inputs) > LIGHT_BYTES
                turn = turn.but(needs_worker=needs_worker, prepared_at=records.tx.now())
                return self._pause(turn, outcome)
            case Commit():
                head = self._commit(head, before, outcome, retry=body.inputs.retried is not None)
                if outcome.background:
                    background.post(records, turn, outcome, body.inputs.inbox)
        return ending.end(records, head, turn, outcome.report)

    def _hindrance(self, turn: TurnHead) -> TurnError | None:
        if self._scenario().suspended:
            refusal = intake.suspension()
            return TurnError(code=refusal.code, message=refusal.message)
        if (self._head().turn_in_flight, self._head().version) != (turn.id, turn.version):
            return TurnError(code="conflict", message="The adventure changed during the turn.")
        return None

    def _pause(self, turn: TurnHead, outcome: NeedsModel) -> Turn:
        records, tx = self._records, self._records.tx
        calls: dict[str, str | None] = dict.fromkeys(call.key for call in outcome.calls)
        for call in outcome.calls:
            if call.key != NARRATION or turn.narration.by == "server":
                stream = turn.narration.stream and call.prompt.preview is not None
                record = CallRecord(
                    adventure_id=records.id,
                    turn_id=turn.id,
                    call=call,
                    bill=turn.bill,
                    stream=stream,
                )
                calls[call.key] = model_calls.offer(tx, record, turn.owner, turn.host)
        turn = turn.but(status=outcome.report.status, calls=calls)
        return ending.show(
            records, Turn.of(turn, outcome.report), draft=records.pack(outcome.draft)
        )

    def _commit(
        self, head: AdventureHead, before: Adventure, commit: Commit, *, retry: bool
    ) -> AdventureHead:
        records = self._records
        if commit.effects:  # The registry is read only now, since mods write while hooks run.
            registry, now = mods.read(records)(), records.tx.now()
            unexpired = replace(registry, mods=registry.mods.at(now))
            mods.write(records, unexpired, commit.effects.apply(registry.mods, now))
        turn_ids = (*commit.step.turn_ids, head.turn_in_flight)[-MOST_RETRIES_MARKED:]
        steps.record(records, commit.step.but(turn_ids=turn_ids), replacing=retry)
        return versions.commit(records, head, before, commit.adventure)


def _size(before: Adventure, outcome: NeedsModel, inputs: TurnInputs) -> int:
    """About how much there is to read for the rest of the turn."""
    texts = [outcome.draft.to_json(), inputs.mods.to_json()]
    texts += [it.value for it in inputs.inbox.values()]
    texts += [it.prompt + (it.answer or "") for it in outcome.report.model_calls]
    return before.size + sum(map(len, texts))
