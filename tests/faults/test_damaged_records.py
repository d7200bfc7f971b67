"""A record that this release does not fully know is read anyway. A damaged one harms no other."""

import pytest

from lifecycle.backup.restoring import restore
from lifecycle.backup.saving import save
from lifecycle.sweep import sweep
from store.db import keyspace
from store.db.database import Database
from store.db.packing import pack_fields, unpack_fields
from store.settings import StoreSettings
from tests.faults.counting import SCRIPTS, turns_applied
from tests.harness.client import eventually


def spoil(field):
    return lambda redis, name: redis.hset(name, field, b"\xffspoilt")


DAMAGE = {
    "head": spoil("head"),
    "inputs": spoil("inputs"),
    "report": spoil("report"),
    "another type": lambda redis, name: redis.set(name, "spoilt"),
}


@pytest.fixture
def redis(cluster):
    pids = [it.pid for it in cluster.workers]
    yield cluster.redis()
    assert [it.pid for it in cluster.workers if it.alive] == pids


def queued(admin, adventure, change):
    admin.post("/v1/admin/queue/pause")
    try:
        change(keyspace.turn((turn := adventure.begin("do", "wait"))["id"]))
    finally:
        admin.post("/v1/admin/queue/resume")
    eventually(lambda: adventure.read()["turn_in_flight"] is None)
    return adventure.ended(turn)


def test_fields_from_a_later_release_are_passed_over(admin, redis):
    adventure = admin.started(SCRIPTS, world_entries=[{"keys": "a", "entry": "b", "own": [1]}])

    def add_fields(name):
        for field in ("head", "inputs"):
            redis.hset(name, field, pack_fields(unpack_fields(redis.hget(name, field)) | {"x": 1}))
        redis.hset(name, "later", "anything")

    assert queued(admin, adventure, add_fields)["status"] == "completed"
    assert admin.get(f"/v1/scenarios/{adventure.scenario_id}")["world_entries"][0]["own"] == [1]


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_turn_fails_alone_when_a_worker_meets_it(admin, redis, damage):
    adventure = admin.started(SCRIPTS)
    turn = queued(admin, adventure, lambda name: DAMAGE[damage](redis, name))
    assert turn["error"]["code"] == "internal_error"
    adventure.play("do", "go on")
    assert turns_applied(adventure) == 1


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_turn_can_be_cancelled_listed_swept_and_deleted(cluster, admin, redis, damage):
    scenario = admin.scenario(SCRIPTS)
    cancelled, overdue, deleted = adventures = [admin.adventure(scenario) for _ in range(3)]
    turn_ids = [it.play("start", narrator="client")["id"] for it in adventures]
    for turn_id in turn_ids:
        DAMAGE[damage](redis, keyspace.turn(turn_id))
    assert admin.send("GET", "/v1/admin/turns?status=in_flight").status_code == 200
    assert admin.send("GET", f"{deleted.path}/turns").status_code == 200

    assert admin.send("POST", f"/v1/turns/{turn_ids[0]}/cancel").status_code in (200, 409)
    assert cancelled.play("start")["status"] == "completed"

    if damage in ("head", "another type"):  # Else its own deadline still stands.
        redis.zadd(keyspace.DEADLINES, {turn_ids[1]: 0})
        sweep(Database(StoreSettings(redis_url=cluster.settings["redis_url"])))
        assert overdue.play("start")["status"] == "completed"

    admin.delete(f"/v1/scenarios/{scenario}")
    assert redis.zmscore(keyspace.DEADLINES, turn_ids) == [None] * 3
    assert not redis.exists(*map(keyspace.turn, turn_ids))


def test_a_damaged_adventure_holds_up_no_list_sweep_or_backup(cluster, admin, redis, tmp_path):
    scenario = admin.scenario(SCRIPTS)
    damaged, sound = admin.adventure(scenario), admin.adventure(scenario)
    for adventure in (damaged, sound):
        adventure.mod("MinAI_SetContext", ["mod", "key", "Brief.", 0.5])
    redis.hset(keyspace.adventure(damaged.id).mods, "facts:x", "spoilt")
    redis.hset(keyspace.adventure(damaged.id).main, "head", "spoilt")

    eventually(lambda: not redis.exists(keyspace.adventure(sound.id).mods))
    assert admin.get(damaged.path, 500)["code"] == "record_unreadable"
    listed = admin.get("/v1/adventures", scenario_id=scenario)["items"]
    assert [it["id"] for it in listed] == [sound.id]

    db, left_out = Database(StoreSettings(redis_url=cluster.settings["redis_url"])), []
    redis.hset(keyspace.adventure(sound.id).mods, "facts:x", "spoilt")
    with (tmp_path / "backup.gz").open("wb") as file:
        save(db, file, left_out.append)
    admin.delete(sound.path)
    restore(db, tmp_path / "backup.gz", left_out.append, only_missing=True)
    assert left_out == [f"The adventure {damaged.id} is damaged, and was left out."]
    assert redis.exists(keyspace.adventure(sound.id).main)
    admin.delete(f"/v1/scenarios/{scenario}")
    assert redis.keys(f"*{damaged.id}*") == []
