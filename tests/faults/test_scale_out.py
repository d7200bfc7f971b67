from concurrent.futures import ThreadPoolExecutor

import pytest
import redis
from prometheus_client.parser import text_string_to_metric_families

from benchmarks.rig.processes import frozen
from tests.faults.counting import SCRIPTS, turns_applied
from tests.harness.client import eventually


def metric(admin, name):
    families = text_string_to_metric_families(admin.send("GET", "/metrics").text)
    return sum(it.value for family in families for it in family.samples if it.name == name)


def test_the_redis_has_a_password_and_no_log_shows_it(cluster):
    port = cluster.redis().get_connection_kwargs()["port"]
    with pytest.raises(redis.AuthenticationError):
        redis.Redis("127.0.0.1", port, protocol=2, retry=None).ping()
    for child in (*cluster.apis, *cluster.workers):
        assert cluster.password not in cluster.log_of(child)


def test_any_api_process_serves_any_turn_and_counts_them_all(admins):
    one, other = admins
    eventually(lambda: metric(one, "talehost_queue_depth") == 0)
    scenario = one.scenario(SCRIPTS)
    adventures = [one.adventure(scenario) for _ in range(6)]
    before = metric(one, "talehost_turns_total")

    def play(adventure):
        adventure.play("start")
        turn = adventure.through(other).play("do", "knock", narrator="client")
        adventure.answer(turn, "It opens.")
        adventure.through(other).play("do", "enter")
        return turns_applied(adventure)

    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(play, adventures)) == [2] * 6
    for admin in admins:
        assert metric(admin, "talehost_turns_total") == before + 18
        assert metric(admin, "talehost_turn_duration_seconds_count") == before + 18


def test_four_workers_run_four_turns_at_once(cluster, admin):
    adventures = [admin.adventure(admin.scenario(SCRIPTS)) for _ in range(4)]
    with frozen(cluster.jails()):
        turns = [it.begin("start") for it in adventures]
        eventually(lambda: metric(admin, "talehost_workers_busy") == 4)
    assert {it.ended(turn)["status"] for it, turn in zip(adventures, turns, strict=True)} == {
        "completed"
    }


def test_a_stream_on_one_process_hears_a_turn_played_through_another(admins):
    one, other = admins
    adventure = one.started(SCRIPTS)
    with adventure.events() as stream:
        turn = adventure.through(other).play("do", "knock")
        ended = next(it for it in stream if it["data"]["status"] == "completed")
    assert ended["data"]["id"] == turn["id"]


def test_of_two_racing_requests_one_makes_a_turn(admins):
    adventure = admins[0].started(SCRIPTS)

    def race(headers):
        def ask(admin):
            move = {"type": "do", "text": "knock", "narrator": "client"}
            return admin.send("POST", f"{adventure.path}/turns", move, headers=headers)

        with ThreadPoolExecutor(2) as threads:
            return sorted(threads.map(ask, admins), key=lambda it: it.status_code)

    won, lost = race({})
    assert (won.status_code, lost.status_code) == (200, 409)
    adventure.answer(won.json(), "It opens.")
    first, repeat = race({"Idempotency-Key": "once"})
    assert first.json()["id"] == repeat.json()["id"]
    adventure.answer(first.json(), "It shuts.")
    assert turns_applied(adventure) == 2
