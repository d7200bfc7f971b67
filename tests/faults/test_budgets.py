"""Budgets and usage, across two API processes and with a model that can be held up."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from benchmarks.rig.cluster import running
from benchmarks.rig.model import model
from lifecycle.backup.restoring import restore
from lifecycle.backup.saving import save
from store import budgets, players
from store.credentials import digest
from store.db import keyspace
from store.db.database import Database
from store.queue import model_calls
from store.settings import StoreSettings
from store.usage import hold
from tests.harness.client import PATIENCE_SECONDS, Client, eventually
from tests.harness.players import path_of, token_of

MEASURES = ("calls", "input_tokens", "output_tokens")
AT_ONCE = {"Prefer": "respond-async"}


class Gate:
    def __init__(self):
        self.open, self.asked = Event(), []

    def think(self):
        self.asked.append(None)
        self.open.wait(PATIENCE_SECONDS)


@pytest.fixture(scope="module")
def service():
    gate = Gate()
    with model(gate.think) as url, running(apis=2, workers=2, model_url=url) as cluster:
        yield cluster, gate


@pytest.fixture
def gate(service):
    cluster, gate = service
    gate.asked.clear()
    gate.open.set()
    yield gate
    gate.open.set()
    redis = cluster.redis()
    eventually(lambda: {redis.hget(it, "held") for it in redis.keys("*:usage:*")} <= {None, b"0"})


@pytest.fixture
def admin(service, gate):
    return Client(service[0].admin.url, service[0].admin.key)


@pytest.fixture
def frontend(admin):
    return admin.with_key("frontend")


def begun(client, scenario, **fields):
    """Its opening counts as a turn, and calls no model."""
    adventure = client.adventure(scenario, **fields)
    adventure.narrate("start", "", "It begins.")
    return adventure


def measures(usage):
    return [usage[it] for it in MEASURES]


def told(*turns):
    return [sum(turn["usage"][it] for turn in turns) for it in MEASURES]


def all_at_once(service, frontend, adventures):
    doors = [Client(it.url, frontend.key) for it in service[0].admins]

    def move(at):
        path = f"{adventures[at].path}/turns"
        return doors[at % 2].send("POST", path, {"type": "continue"}, headers=AT_ONCE)

    with ThreadPoolExecutor(len(adventures)) as pool:
        answers = list(pool.map(move, range(len(adventures))))
    assert {it.json()["code"] for it in answers if it.status_code > 202} == {"budget_exceeded"}
    return [it.json() for it in answers if it.status_code <= 202]


def test_fifty_moves_at_once_cannot_overspend(service, admin, frontend, gate):
    scenario = admin.scenario(max_chars=1000, max_tokens=500)
    adventures = [begun(frontend, scenario, player="ann") for _ in range(50)]
    key_budget = f"/v1/keys/{frontend.get('/v1/me')['id']}/budget"

    admin.put(key_budget, {"turns_per_day": 57})
    turns = [adventures[0].ended(it) for it in all_at_once(service, frontend, adventures)]
    assert len(turns) == len(gate.asked) == 7

    admin.put(key_budget, {})
    spent = sum(told(*turns)[1:])
    frontend.put(f"{path_of('ann')}/budget", {"tokens_per_day": spent + 3000})
    gate.open.clear()
    held = all_at_once(service, frontend, adventures)
    gate.open.set()
    assert len(held) == 3  # Each holds 1000 / 2 + 500.
    turns += [adventures[0].ended(it) for it in held]
    usage = frontend.get("/v1/usage", player="ann")
    assert (usage["turns"], measures(usage)) == (60, told(*turns))
    assert usage["budget"]["tokens_left"] == 3000 - sum(told(*turns[7:])[1:]) > 0


def test_a_move_past_the_budget_runs_nothing_and_a_repeat_still_gets_its_turn(
    admin, frontend, gate
):
    frontend.put("/v1/players/budget", {"turns_per_day": 2})
    ann, once = token_of(frontend, "ann"), {"Idempotency-Key": "1"}
    adventure = begun(frontend, admin.scenario(), player="ann").through(ann)
    turn = adventure.play(headers=once)

    refused = ann.send("POST", f"{adventure.path}/turns", {"type": "continue"})

    problem, budget = refused.json(), ann.get("/v1/usage")["budget"]
    assert (refused.status_code, problem["code"]) == (429, "budget_exceeded")
    assert (problem["whose"], problem["limit"]) == ("player", "turns_per_day")
    wait = budget["resets_at"] - turn["ended_at"]
    assert int(refused.headers["Retry-After"]) == pytest.approx(wait, abs=PATIENCE_SECONDS)
    assert (budget["turns_left"], len(gate.asked)) == (0, 1)
    assert adventure.play(headers=once) == turn
    adventure.by_token().play(status=429)
    heard = adventure.through(frontend).mod("MinAI_RequestResponse", ["Hello", "chat", "Marta"])
    assert heard == {"turn": None, "unanswered": "budget_exceeded"}
    begun(frontend, adventure.scenario_id, player="bob")
    frontend.put(f"{path_of('ann')}/budget", {"turns_per_day": 3})
    assert adventure.play()["status"] == "completed"


@pytest.mark.parametrize("engine", ["v8", "js2py", "python"])
def test_a_scripts_call_past_the_budget_throws(admin, frontend, gate, engine):
    javascript = """if (/ask/.test(text)) {
        ai.generate("One");
        try { ai.generate("Two") } catch (error) { if (error.code !== "model_budget") throw 1 }
        ai.generate("Three");
    }
    text"""
    python = """if "ask" in text:
    ai.generate("One")
    try:
        ai.generate("Two")
    except ai.ModelError as error:
        if error.code != "model_budget":
            raise ValueError from None
    ai.generate("Three")"""
    scenario = admin.scenario(
        {"input": python if engine == "python" else javascript}, engine=engine
    )
    adventure = begun(frontend, scenario, player="ann")
    frontend.put(f"{path_of('ann')}/budget", {"tokens_per_day": 10})

    turn = adventure.play("do", "ask")

    assert (turn["error"]["code"], len(gate.asked)) == ("model_budget", 1)
    assert measures(frontend.get("/v1/usage")) == told(turn)
    assert adventure.play(status=429)["limit"] == "tokens_per_day"


def test_a_cancelled_call_counts_an_estimate_and_a_requeue_counts_again(admin, frontend, gate):
    frontend.put("/v1/players/budget", {"turns_per_day": 3, "tokens_per_day": 100_000})
    adventure = begun(frontend, admin.scenario(), player="ann")
    gate.open.clear()
    turn = adventure.begin()
    eventually(lambda: gate.asked)
    admin.post(f"/v1/admin/turns/{turn['id']}/requeue")
    eventually(lambda: len(gate.asked) == 2)

    cancelled = frontend.post(f"/v1/turns/{turn['id']}/cancel")

    assert (cancelled["usage"]["calls"], cancelled["usage"]["estimated"]) == (2, True)
    assert min(told(cancelled)) > 0
    gate.open.set()
    again = adventure.ended(admin.post(f"/v1/admin/turns/{turn['id']}/requeue"))
    usage = frontend.get("/v1/usage", player="ann")
    assert (usage["turns"], measures(usage)) == (3, told(cancelled, again))


def test_background_calls_count_and_erasure_leaves_only_the_keys_usage(
    service, admin, frontend, gate
):
    scenario = admin.scenario({"output": "if (!/begins/.test(text)) ai.later('k', 'Think'); text"})
    frontend.put(f"{path_of('erased')}/budget", {"tokens_per_day": 100_000})
    adventure = begun(frontend, scenario, player="erased").through(token_of(frontend, "erased"))
    adventure.play()
    eventually(lambda: frontend.get("/v1/usage", player="erased")["calls"] == 2)
    gate.open.clear()
    adventure.begin()
    eventually(lambda: len(gate.asked) == 3)
    player_id = adventure.client.get("/v1/me")["id"]
    assert service[0].redis().keys("*erased*") == []

    frontend.delete(path_of("erased"))

    assert service[0].redis().keys(f"*{player_id}*") == []
    assert frontend.get(f"{path_of('erased')}/budget")["tokens_per_day"] is None
    assert frontend.get("/v1/usage")["calls"] == 3


@pytest.mark.parametrize("call", ["ai.generate('Think')", "ai.later('k', 'Think')"])
def test_a_reservation_that_a_failover_lost_is_not_given_back(service, admin, frontend, gate, call):
    frontend.put("/v1/players/budget", {"tokens_per_day": 100_000})
    scenario = admin.scenario({"output": f"if (/again/.test(text)) {call}; text"})
    adventure = begun(frontend, scenario, player="ann")
    turn, redis = adventure.play(narrator="client"), service[0].redis()
    gate.open.clear()
    frontend.post(
        f"/v1/turns/{turn['id']}/output", {"text": "It rains again."}, 202, headers=AT_ONCE
    )
    eventually(lambda: gate.asked)
    [call_id] = (it.decode() for it in redis.hkeys(keyspace.CALLS) if turn["id"] in it.decode())

    def roll_back(tx):
        record = model_calls.read(tx, call_id)()
        assert record.held
        hold(tx, record.bill, -record.held)
        model_calls.rewrite(tx, call_id, record.but(held=0))

    Database(StoreSettings(redis_url=service[0].settings["redis_url"])).transact(roll_back)
    gate.open.set()

    eventually(lambda: frontend.get("/v1/usage", player="ann")["calls"] == 1)
    assert adventure.ended(turn)["status"] == "completed"
    assert {redis.hget(it, "held") for it in redis.keys("*:usage:*")} <= {None, b"0"}


def test_usage_is_narrowed_and_each_caller_sees_its_own(admin, frontend):
    first, second, rival = admin.scenario(), admin.scenario(), admin.with_key("frontend")
    key_id, ann = frontend.get("/v1/me")["id"], token_of(frontend, "ann")
    anns, bobs = (
        begun(frontend, first, player="ann").play(),
        begun(frontend, second, player="bob").play(),
    )
    rivals = begun(rival, first, player="ann").play()

    assert measures(ann.get("/v1/usage")) == told(anns)
    assert measures(frontend.get("/v1/usage", scenario_id=second)) == told(bobs)
    assert frontend.get("/v1/usage", scenario_id=second, player="ann")["by_day"] == []
    assert measures(admin.get("/v1/usage", key_id=key_id, days=2)) == told(anns, bobs)
    by_key = admin.get("/v1/usage", scenario_id=first)["by_key"]
    assert sorted(map(measures, by_key)) == sorted([told(anns), told(rivals)])
    assert sum(it["turns"] for it in frontend.get("/v1/usage")["by_day"]) == 4
    ann.get("/v1/usage", 403, player="bob")
    ann.put(f"{path_of('ann')}/budget", {}, 403)
    rival.get("/v1/usage", 404, key_id=key_id)
    admin.put(f"/v1/keys/{'0' * 24}/budget", {}, 404)
    frontend.put("/v1/players/budget", {"turns_per_day": -1}, 422)
    tokens = admin.get("/v1/usage")["output_tokens"]
    assert f'tokens_total{{kind="output"}} {tokens}.0' in admin.send("GET", "/metrics").text


def test_tokens_and_budgets_are_in_a_backup(service, admin, frontend, db, tmp_path):
    ann, key_id = token_of(frontend, "ann"), frontend.get("/v1/me")["id"]
    player_id = ann.get("/v1/me")["id"]
    admin.put(f"/v1/keys/{key_id}/budget", {"turns_per_day": 1})
    frontend.put("/v1/players/budget", {"turns_per_day": 2})
    frontend.put(f"{path_of('ann')}/budget", {"tokens_per_day": 3})
    with (tmp_path / "backup").open("wb") as file:
        save(Database(StoreSettings(redis_url=service[0].settings["redis_url"])), file, pytest.fail)

    restore(db, tmp_path / "backup", pytest.fail, only_missing=False)

    assert players.holder_of(db, player_id, digest(ann.key)).name == "ann"
    assert db.transact(lambda tx: budgets.read_applying(tx, key_id, player_id)()) == {
        key_id: budgets.Budget(turns_per_day=1),
        player_id: budgets.Budget(turns_per_day=2, tokens_per_day=3),
    }
