"""Redis as operators really set it up."""

import pytest

from benchmarks.rig.cluster import ADMIN_KEY, Cluster
from benchmarks.rig.processes import frozen
from cli.service import connecting
from cli.terminal import Unavailable
from store.settings import StoreSettings
from tests.faults.counting import SCRIPTS, turns_applied
from tests.harness.client import Client


def test_a_redis_that_is_too_old_is_refused_at_start(db, monkeypatch):
    monkeypatch.setattr(connecting, "OLDEST_REDIS", (99, 0))
    with pytest.raises(Unavailable, match=r"is version \d.*needs 99\.0 or later"):
        connecting.connect(db.settings)


def test_the_acl_that_a_refusal_names_is_enough(tmp_path):
    with Cluster(tmp_path) as cluster:
        url = f"redis://tales:secret@127.0.0.1:{cluster.add_redis()}"
        redis, user = cluster.redis(), ("ACL", "SETUSER", "tales", "reset", "on", ">secret")
        redis.execute_command(*user, "resetchannels", "~*", "+@all")
        with pytest.raises(Unavailable, match="ACL is too narrow") as refusal:
            connecting.connect(StoreSettings(redis_url=url))

        redis.execute_command(*user, *str(refusal.value).partition("needs ")[2].split())
        redis.acl_log_reset()
        cluster.add_api(redis_url=url)
        cluster.add_worker(redis_url=url)
        cluster.await_ready()
        admin = Client(cluster.admin.url, ADMIN_KEY)
        adventure = admin.started(SCRIPTS)
        admin.patch(adventure.path, {"memory": "x" * 200_000})
        adventure.play("do", "wait")
        assert turns_applied(adventure) == 1
        admin.delete(f"/v1/scenarios/{adventure.scenario_id}")
        assert redis.acl_log() == []


def test_an_event_stream_asks_its_client_to_come_back_after_an_outage(cluster, admin):
    player = admin.started().by_token()
    with frozen([cluster.stores[0].pid]):
        answer = player.client.send("GET", f"{player.path}/events")
    assert (answer.status_code, "retry: 1000" in answer.text) == (200, True)
    assert answer.headers["content-type"].startswith("text/event-stream")
    cluster.await_ready()
