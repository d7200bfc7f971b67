"""A data folder and a backup that the last release of format version 1 wrote, with turns in flight.

The files in `format-1-in-flight` are never remade.
"""

from contextlib import closing, suppress
from itertools import count

import pytest
from redis import Redis

from benchmarks.rig.cluster import Cluster
from lifecycle.migration.upgrading import WrongFormat, open_format
from store.db import keyspace
from store.db.database import Database
from store.settings import StoreSettings
from tests.backup.stored import Stored, assert_large_state_rewinds, opened
from tests.backup.world import FOR_EVER
from tests.harness.processes import Server

FIXTURE = Stored("format-1-in-flight")
THEN = FIXTURE.then


class Killed(Exception):
    pass


class Mortal(Database):
    """Dies before its next write once it has made so many."""

    def __init__(self, settings, writes):
        super().__init__(settings)
        self.writes_left = writes

    def transact(self, work, **options):
        if not self.writes_left:
            raise Killed
        self.writes_left -= 1
        return super().transact(work, **options)


def assert_whole(server):
    admin = server.admin
    FIXTURE.assert_answers_stand(server)

    repeated = opened(admin, THEN["repeated"]["adventure"])
    again = repeated.play("do", "knock", headers={"Idempotency-Key": "move-1"})
    assert again["id"] == THEN["repeated"]["turn"]
    assert admin.post(f"/v1/turns/{again['id']}/replay")["differences"] == []
    event = {"event": "MinAI_RegisterEvent", "args": ["A bell rings.", "info"]}
    admin.post(f"{repeated.path}/mod-events", event, headers={"Idempotency-Key": "event-1"})
    assert repeated.play()["context"].count("A bell rings.") == 1

    assert_large_state_rewinds(opened(admin, THEN["large"]))


def test_a_version_1_data_folder_opens_whole_and_its_turns_go_on(tmp_path):
    FIXTURE.assert_folder_opens(tmp_path, assert_whole)


def test_a_version_1_backup_opens_whole(tmp_path):
    FIXTURE.assert_backup_opens(tmp_path, assert_whole)


@pytest.fixture
def old_redis(tmp_path):
    FIXTURE.unpack(tmp_path / "redis-0")
    with Cluster(tmp_path) as cluster:
        cluster.add_redis()
        yield StoreSettings(redis_url=cluster.settings["redis_url"], trace_seconds=FOR_EVER)


def test_an_upgrade_that_is_killed_after_every_write_loses_nothing(old_redis, tmp_path):
    for writes in count(1):
        with closing(Mortal(old_redis, writes)) as db, suppress(Killed):
            open_format(db)
            break
        # A version 1 process reads this first, and refuses to start on any other number.
        assert db.redis.get(keyspace.FORMAT) == b"2"
    assert writes > 10
    url = old_redis.redis_url.get_secret_value()
    with Server(tmp_path, redis_url=url, trace_seconds=FOR_EVER) as server:
        FIXTURE.assert_turns_go_on(server.admin)
        assert_whole(server)


def test_nothing_is_upgraded_under_a_running_process_of_the_earlier_release(old_redis):
    with closing(Database(old_redis)) as db, db.redis.pubsub() as old_worker:
        old_worker.subscribe(keyspace.DOORBELL)
        assert old_worker.get_message(timeout=60)
        with pytest.raises(WrongFormat, match="Stop all of its API processes and workers"):
            open_format(db)
        assert db.redis.get(keyspace.FORMAT) == b"1"


def test_sentinels_do_not_pass_for_the_earlier_release(old_redis):
    url = old_redis.redis_url.get_secret_value()
    with Redis.from_url(url, client_name="sentinel-1a2b3c4d-pubsub").pubsub() as sentinel:
        sentinel.subscribe("__sentinel__:hello")
        assert sentinel.get_message(timeout=60)
        with closing(Database(old_redis)) as db:
            open_format(db)
            assert db.redis.get(keyspace.FORMAT) == b"2"
