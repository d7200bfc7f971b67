"""A service whose operator has tightened its limits."""

import pytest

from tests.harness.client import eventually
from tests.harness.processes import Server

ORIGIN = "https://game.example"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(
        tmp_path_factory.mktemp("strict"),
        cors_origins=f"{ORIGIN}/, https://other.example",
        requests_per_second=0.01,
        request_burst=20,
        max_turns_per_key=2,
        max_turns_in_flight=3,
        turn_deadline_seconds=4,
        trace_seconds=3,
        javascript_engine="js2py",
    ) as server:
        yield server


def test_a_flooding_key_is_told_when_to_come_back(admin, editor, frontend):
    answers = [editor.send("GET", "/v1/me") for _ in range(25)]

    assert [it.status_code for it in answers] == [200] * 20 + [429] * 5
    assert 0 < int(answers[-1].headers["retry-after"]) <= 100
    assert frontend.get("/v1/me")["role"] == "frontend"
    assert {admin.send("GET", "/v1/me").status_code for _ in range(25)} == {200}


def test_the_queue_is_bounded_until_deadlines_free_it(admin, frontend):
    scenario = admin.scenario()
    mine = [frontend.adventure(scenario) for _ in range(3)]
    others = [admin.adventure(scenario) for _ in range(2)]
    abandoned = [it.begin("start", narrator="client") for it in mine[:2]]
    assert mine[2].play("start", status=429)["code"] == "too_many_turns"
    abandoned.append(others[0].begin("start", narrator="client"))
    assert others[1].play("start", status=429)["code"] == "queue_full"

    assert {others[0].ended(it)["error"]["code"] for it in abandoned} == {"deadline_exceeded"}
    assert mine[0].play("start")["status"] == "completed"


def test_old_traces_expire_and_the_story_stays(server, admin):
    adventure = admin.started()
    turn = adventure.play("do", "wait")
    redis = server.redis()
    eventually(
        lambda: not redis.keys(f"*{adventure.id}:[ct]*") and not redis.keys(f"*{turn['id']}")
    )

    admin.get(f"/v1/turns/{turn['id']}", 404)
    assert len(adventure.story()) == 4
    assert len(admin.post(f"{adventure.path}/undo")["history"]) == 2


def test_only_the_listed_origins_are_let_in(admin):
    def allowed(origin):
        asking = {
            "Origin": origin,
            "Access-Control-Request-Method": "POST",
            "Access-Control-Request-Headers": "authorization, idempotency-key",
        }
        return admin.send("OPTIONS", "/v1/adventures", headers=asking).headers.get(
            "access-control-allow-origin"
        )

    assert (allowed(ORIGIN), allowed("https://stranger.example")) == (ORIGIN, None)
    refused = admin.send("GET", "/v1/turns/none", headers={"Origin": ORIGIN})
    assert refused.headers["access-control-allow-origin"] == ORIGIN


def test_javascript_runs_on_the_engine_that_the_operator_chose(admin):
    def engine_has_proxies(**fields):
        scenario = admin.scenario({"output": "typeof Proxy"}, **fields)
        return (
            admin.post("/v1/trials", {"scenario_id": scenario, "hook": "output", "text": ""})[
                "text"
            ]
            == "function"
        )

    assert not engine_has_proxies()
    assert engine_has_proxies(engine="v8")
