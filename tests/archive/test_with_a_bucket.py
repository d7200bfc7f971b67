"""A service that archives by itself, into a real bucket if SeaweedFS is installed."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from api.archivist import THREADS
from benchmarks.rig import seaweed
from benchmarks.rig.processes import frozen
from game.refusals import Invalid
from lifecycle.archive.checking import SAMPLE, check_archive
from lifecycle.backup.restoring import restore
from lifecycle.backup.saving import save
from store.archive.objects import ArchiveUnavailable, Missing
from store.archive.opening import open_archive
from store.db import keyspace
from store.settings import StoreSettings
from tests.archive.vault import Vault
from tests.harness.client import Client, eventually

needs_s3 = pytest.mark.skipif(not seaweed.PROGRAM, reason="SeaweedFS is not installed")


@pytest.fixture(scope="module")
def cluster(storage):
    cluster, await_bucket = storage
    cluster.add_redis()
    cluster.add_worker()
    cluster.add_api(archive_after_seconds=600)
    cluster.await_ready()
    await_bucket()
    return cluster


@pytest.fixture
def admin(cluster):
    return Client(cluster.admin.url, cluster.admin.key)


def vault_of(cluster, **changes):
    return Vault(**{k: v for k, v in cluster.settings.items() if k != "admin_key"} | changes)


@pytest.fixture
def vault(cluster):
    return vault_of(cluster)


def test_only_what_is_idle_leaves_and_it_does_so_by_itself(admin, vault):
    archived_before = vault.db.redis.hlen(keyspace.ARCHIVED)
    idle, recent, waiting = (admin.started() for _ in range(3))
    story, turn = idle.story(), waiting.play(narrator="client")
    for adventure in (idle, waiting):
        vault.age(adventure, 601)
    vault.db.redis.zadd(keyspace.ARCHIVING, {recent.id: 0})

    eventually(lambda: vault.holds(idle))
    eventually(lambda: not vault.db.redis.zcount(keyspace.ARCHIVING, 0, vault.db.now() - 600))
    assert not (vault.holds(recent) or vault.holds(waiting))
    count = archived_before + 1
    assert f"talehost_archived_adventures {count}.0" in admin.send("GET", "/metrics").text
    told = f"works. Adventures in it: {count}. Read as a test: {min(count, SAMPLE)}."
    assert check_archive(vault.db).endswith(told)
    assert idle.story() == story
    assert waiting.answer(turn, " So.")["status"] == "completed"

    admin.delete(idle.path)
    vault.collect()
    eventually(lambda: not vault.objects_of(idle))


@needs_s3
def test_while_the_bucket_hangs_the_same_key_plays_on(cluster, admin, vault):
    playing = admin.started()
    asleep = [admin.adventure(playing.scenario_id) for _ in range(THREADS)]
    vault.put_away(*asleep)

    with frozen([cluster.others[0].pid]), ThreadPoolExecutor(THREADS) as threads:
        refused = [threads.submit(admin.send, "GET", it.path) for it in asleep]
        turns_played = 0
        while not any(it.done() for it in refused):
            assert playing.play()["status"] == "completed"
            turns_played += 1
        answers = {(it.result().status_code, it.result().json()["code"]) for it in refused}
    assert answers == {(503, "archive_unavailable")}
    assert turns_played > 2  # One may have got in ahead of them, and one behind.
    eventually(lambda: admin.send("GET", asleep[0].path).is_success)


def test_a_full_redis_archives_but_wakes_nothing_until_it_has_room(admin, vault):
    adventure = admin.started()
    story = adventure.story()
    vault.db.redis.config_set("maxmemory", 1)
    try:
        vault.put_away(adventure)
        assert admin.get(adventure.path, 503)["code"] == "storage_full"
    finally:
        vault.db.redis.config_set("maxmemory", 0)
    assert adventure.story() == story


def test_a_restore_archives_what_is_idle_as_it_goes(cluster, admin, vault, tmp_path):
    idle, recent = admin.adventure(admin.scenario()), admin.started()
    vault.age(idle, 2 * vault.db.settings.archive_after_seconds)
    vault.put_away(idle, recent)
    with (tmp_path / "all.gz").open("wb") as file:
        save(vault.db, file, pytest.fail)

    other = Vault(f"{cluster.settings['redis_url']}/1", archive_url=str(tmp_path / "other"))
    restore(other.db, tmp_path / "all.gz", pytest.fail, only_missing=False)
    assert (other.holds(idle), other.holds(recent)) == (True, False)

    (mount := tmp_path / "mount").touch()
    third, warnings = Vault(f"{cluster.settings['redis_url']}/2", archive_url=str(mount)), []
    restore(third.db, tmp_path / "all.gz", warnings.append, only_missing=False)
    [warning] = warnings
    assert "The rest goes into Redis" in warning
    assert (third.holds(idle), third.holds(recent)) == (False, False)
    mount.unlink()
    mount.mkdir()
    third.collect()
    assert (third.holds(idle), third.holds(recent)) == (True, False)


def test_the_check_says_what_is_wrong(cluster, admin, vault, tmp_path):
    vault.put_away(admin.started())
    (tmp_path / "file").touch()
    for url, fault, cause in (
        ("", ArchiveUnavailable, "Name it in TALEHOST_ARCHIVE_URL"),
        (str(tmp_path / "file"), ArchiveUnavailable, "Not a directory"),
        (str(tmp_path / "another"), Missing, "the same for every process"),
    ):
        with pytest.raises(fault) as raised:
            check_archive(vault_of(cluster, archive_url=url).db)
        assert cause in raised.value.cause


def test_nothing_is_archived_to_an_empty_mount_point(cluster, admin, vault, tmp_path):
    idle = admin.started()
    vault.put_away(admin.adventure(idle.scenario_id))
    vault.db.redis.zadd(keyspace.ARCHIVING, {idle.id: vault.db.now() - 1})
    astray = vault_of(cluster, archive_url=str(tmp_path), archive_after_seconds=0.001)
    with pytest.raises(Missing):
        astray.collect()
    assert not (vault.holds(idle) or any(tmp_path.iterdir()))


@needs_s3
def test_a_wrong_secret_is_named_and_not_shown(cluster):
    with pytest.raises(ArchiveUnavailable) as raised:
        check_archive(vault_of(cluster, archive_secret_key="mistyped").db)
    assert "SignatureDoesNotMatch" in raised.value.cause
    assert "mistyped" not in raised.value.cause


@pytest.mark.parametrize(
    ("url", "endpoint", "cause"),
    [
        ("gs://tales", "http://127.0.0.1:1", "a folder's path, or s3://"),
        ("s3://", "http://127.0.0.1:1", "a folder's path, or s3://"),
        ("s3://tales", "127.0.0.1:1", "https://HOST"),
        ("s3://tales", "http://127.0.0.1:1 ", "https://HOST"),
        ("s3://tales", "http://127.0.0.1:1", "TALEHOST_ARCHIVE_SECRET_KEY"),
    ],
)
def test_a_bad_setting_is_refused_before_any_client_is_made(url, endpoint, cause):
    with pytest.raises(Invalid, match=cause):
        open_archive(StoreSettings(archive_url=url, archive_endpoint=endpoint))
