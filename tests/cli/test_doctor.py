"""`talehost doctor`, against real Redis servers, a real jail and a chat endpoint on loopback."""

import os
import re
from pathlib import Path

import pytest

from benchmarks.rig.cluster import Cluster, free_port
from benchmarks.rig.sentinel import Watched
from cli.service import connecting
from cli.service.folder import DataFolder
from cli.service.private_redis import is_running
from sandbox import supervisor
from store.db import keyspace
from store.queue.jobs import PAUSE_KEY
from tests.game.endpoint import Endpoint, completion, raw, refusal, silence
from tests.harness.client import eventually

SECRET = "hunter2-is-secret"


def found(ran, level):
    """Each finding of that level, with its remedy, as one line."""
    findings = re.findall(rf"^  {level} +(.*(?:\n {{11}}.*)?)", ran.out, re.MULTILINE)
    return [" ".join(it.split()) for it in findings]


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    """A shared Redis as the manual sets it up, with no service on it."""
    with Cluster(tmp_path) as cluster:
        cluster.port = cluster.add_redis("--maxmemory", "100mb", "--repl-diskless-sync-delay", "0")
        monkeypatch.setenv("TALEHOST_REDIS_URL", cluster.settings["redis_url"])
        yield cluster


@pytest.fixture
def endpoint(monkeypatch):
    with Endpoint() as endpoint:
        url = endpoint.url.replace("//", f"//me:{SECRET}@") + f"?key={SECRET}"
        monkeypatch.setenv("TALEHOST_MODEL_URL", url)
        monkeypatch.setenv("TALEHOST_MODEL_KEY", SECRET)
        monkeypatch.setenv("TALEHOST_MODEL", "teller")
        yield endpoint


def test_a_running_service_passes(talehost, server):
    ran = talehost("doctor", "--data-dir", server.data_dir, "--strict")
    assert ran.code == 0, ran.out
    for fact in (
        "The seal refuses",
        "js2py engine",
        "syncs each write",
        "2 living workers",
        "/archive works",
    ):
        assert any(fact in it for it in found(ran, "ok")), ran.out


def test_a_folder_is_known_without_its_log(talehost, server):
    log = server.data_dir / "redis.log"
    aside = log.rename(log.with_suffix(".1"))
    try:
        ran = talehost("doctor", "archive", "--data-dir", server.data_dir)
    finally:
        aside.rename(log)
    assert "/archive works" in found(ran, "ok")[0]


def test_a_seal_that_does_not_hold_fails(talehost, monkeypatch):
    monkeypatch.setattr(
        "cli.doctor.jail.Sandbox", lambda settings: supervisor.Sandbox(settings, seal=False)
    )
    ran = talehost("doctor", "jail")
    [failure] = found(ran, "failed")
    assert (ran.code, "could open a file" in failure, "seccomp" in failure) == (3, True, True)


def test_a_missing_folder_is_a_warning_and_is_not_made(talehost):
    ran = talehost("doctor", "redis", "archive")
    assert (ran.code, "There is none yet" in found(ran, "note")[0]) == (0, True)
    ran = talehost("doctor", "redis", "--strict")
    assert (ran.code, "holds no Talehost data" in found(ran, "warning")[0]) == (1, True)
    assert list(Path().iterdir()) == []


def test_a_file_is_no_data_folder(talehost):
    Path("file").touch()
    ran = talehost("doctor", "redis", "--data-dir", "file/data")
    assert (ran.code, "file is not a folder" in found(ran, "failed")[0]) == (3, True)


def test_a_stopped_folder_is_checked_by_a_redis_that_ends_again(talehost, monkeypatch, tmp_path):
    (tmp_path / "redis.log").touch()
    ran = talehost("doctor", "redis", "--data-dir", tmp_path, "--strict")
    assert (ran.code, is_running(DataFolder(tmp_path))) == (0, False), ran.out

    monkeypatch.setattr(connecting, "PATIENCE_SECONDS", 0.3)
    for file in tmp_path.glob("**/appendonly.aof*"):
        file.write_text("damaged\n")
    ran = talehost("doctor", "redis", "--data-dir", tmp_path)
    assert (ran.code, "redis.log says why" in found(ran, "failed")[0]) == (3, True)


def test_it_neither_marks_nor_upgrades_a_redis(talehost, cluster):
    redis = cluster.redis()
    ran = talehost("doctor", "redis")
    assert found(ran, "warning") == [
        "No worker is alive, so no turn would run. Start `talehost worker`."
    ]
    assert (ran.code, redis.dbsize()) == (0, 0)

    redis.set(keyspace.FORMAT, 1)
    assert "next start will upgrade" in talehost("doctor", "redis").out
    assert redis.get(keyspace.FORMAT) == b"1"

    redis.set(keyspace.FORMAT, 99)
    assert "Upgrade Talehost" in found(talehost("doctor", "redis"), "failed")[0]


def test_each_bad_option_of_redis_is_named_with_its_remedy(talehost, cluster):
    redis = cluster.redis()
    for option, value, level, remedy in [
        ("appendfsync", "everysec", "warning", "Set `appendfsync always`"),
        ("no-appendfsync-on-rewrite", "yes", "warning", "Set `no-appendfsync-on-rewrite no`"),
        ("maxmemory-policy", "allkeys-lru", "warning", "maxmemory-policy to noeviction"),
        ("maxmemory", "0", "warning", "Set maxmemory to half"),
        ("maxmemory", "1", "failed", "Raise its maxmemory"),
        ("min-replicas-to-write", "1", "failed", "Bring its replicas back"),
        ("appendonly", "no", "warning", "CONFIG SET appendonly yes"),
    ]:
        before = redis.config_get(option)[option]
        assert remedy not in talehost("doctor", "redis").out
        redis.config_set(option, value)
        ran = talehost("doctor", "redis")
        assert any(remedy in it for it in found(ran, level)), ran.out
        assert ran.code == (3 if level == "failed" else 0)
        assert cluster.password not in ran.out + ran.err
        redis.config_set(option, before)
    redis.set(PAUSE_KEY, 1)
    assert "The queue is paused" in talehost("doctor", "redis").out


def test_replicas_are_counted_and_one_is_no_store(talehost, cluster, monkeypatch):
    port = cluster.add_redis("--replicaof", "127.0.0.1", str(cluster.port))
    eventually(lambda: cluster.redis().info().get("slave0", {}).get("state") == "online")
    for wanted, level in enumerate(["note", "warning", "failed"]):
        monkeypatch.setenv("TALEHOST_REDIS_REPLICAS", str(wanted))
        [finding] = (it for it in found(talehost("doctor", "redis"), level) if "1 replica" in it)
        assert "TALEHOST_REDIS_REPLICAS" in finding
    ran = talehost(
        "doctor", "redis", "--redis-url", f"redis://:{cluster.password}@127.0.0.1:{port}"
    )
    assert found(ran, "failed") == [
        "It is a replica, and takes no writes. Give the URL of its master."
    ]


def test_a_master_is_found_through_sentinel_which_is_no_store(talehost, tmp_path, monkeypatch):
    with Cluster(tmp_path) as cluster:
        store = Watched(cluster)
        sentinel = cluster.settings["redis_sentinels"]
        [failure] = found(
            talehost("doctor", "redis", "--redis-url", f"redis://{sentinel}"), "failed"
        )
        assert "Name it in TALEHOST_REDIS_SENTINELS" in failure

        monkeypatch.setenv("TALEHOST_REDIS_URL", cluster.settings["redis_url"])
        monkeypatch.setenv("TALEHOST_REDIS_SENTINELS", sentinel)
        assert any("1 replica online" in it for it in found(talehost("doctor", "redis"), "note"))
        store.replica.end_by(0)
        eventually(lambda: not store.redis().info()["connected_slaves"])
        warnings = found(talehost("doctor", "redis"), "warning")
        assert any("Sentinel has nothing to fail over to" in it for it in warnings)


def test_redis_cluster_is_refused(talehost, tmp_path):
    with Cluster(tmp_path) as cluster:
        cluster.add_redis("--cluster-enabled", "yes", "--cluster-port", str(free_port()))
        ran = talehost("doctor", "redis", "--redis-url", cluster.settings["redis_url"])
    assert "This is Redis Cluster" in found(ran, "failed")[0]


def test_what_the_manuals_acl_hides_is_not_called_good(talehost, cluster):
    user = ("ACL", "SETUSER", "tales", "on", f">{SECRET}", *connecting.ACL.split())
    cluster.redis().execute_command(*user)
    url = f"redis://tales:{SECRET}@127.0.0.1:{cluster.port}"
    ran = talehost("doctor", "redis", "--redis-url", url)
    assert (ran.code, "syncs each write" in ran.out) == (0, False)
    assert any("CONFIG GET appendfsync" in it for it in found(ran, "note"))


@pytest.mark.parametrize(
    ("url", "remedy"),
    [
        ("redis://:{secret}@127.0.0.1:{port}", "Check the user and the password"),
        ("redis://:{secret}/1@127.0.0.1:{port}", "percent-encoded"),
        ("unix://:{secret}@{folder}/none.sock", "Check that it runs"),
    ],
)
def test_a_redis_out_of_reach_leaves_the_other_checks_and_the_password_alone(
    talehost, cluster, monkeypatch, url, remedy
):
    monkeypatch.setattr(connecting, "PATIENCE_SECONDS", 0)
    url = url.format(secret=SECRET, port=cluster.port, folder=cluster.folder)
    ran = talehost("doctor", "redis", "model", "--redis-url", url)
    assert (ran.code, remedy in found(ran, "failed")[0], "stand-in" in ran.out) == (3, True, True)
    assert SECRET not in ran.out + ran.err


def test_every_model_is_asked_and_only_narrators_are_offered_tools(talehost, endpoint, monkeypatch):
    monkeypatch.setenv("TALEHOST_SCENARIO_MODELS", "teller, bard")
    monkeypatch.setenv("TALEHOST_SCRIPT_MODEL", "clerk")
    words = completion("It opens.")
    endpoint.answers = [words, words, words, refusal(400, "It does not support tools."), words]
    ran = talehost("doctor", "model")
    asked = [(it.body["model"], "tools" in it.body) for it in endpoint.requests]
    both = [(name, tools) for name in ("teller", "bard") for tools in (False, True)]
    assert (ran.code, asked) == (0, [*both, ("clerk", False)])
    [warning] = found(ran, "warning")
    assert warning.startswith("bard at 127.0.0.1:")
    assert warning.endswith("set TALEHOST_MODEL_TOOLS=false.")


@pytest.mark.parametrize(
    ("answer", "remedy"),
    [
        (refusal(401, f"The key {SECRET[:-3]}*** is wrong."), "Set TALEHOST_MODEL_KEY"),
        (refusal(404), "Check the model's name"),
        (refusal(400, "Unsupported parameter: max_tokens"), "TALEHOST_MODEL_OPTIONS"),
        (raw(b"<html>"), "base URL of a chat server"),
        (completion(""), "TALEHOST_MODEL_MAX_TOKENS"),
        (silence, "TALEHOST_MODEL_TIMEOUT_SECONDS"),
    ],
)
def test_a_models_fault_has_its_remedy_and_shows_no_key(
    talehost, endpoint, monkeypatch, answer, remedy
):
    if answer is silence:
        monkeypatch.setenv("TALEHOST_MODEL_TIMEOUT_SECONDS", "0.1")
    endpoint.answers = [answer]
    ran = talehost("doctor", "model")
    assert (ran.code, remedy in found(ran, "failed")[0]) == (3, True), ran.out
    assert SECRET[:-3] not in ran.out + ran.err


def test_the_archive_is_tried_and_left_as_it_was(talehost, cluster, monkeypatch):
    assert "No archive is set" in found(talehost("doctor", "archive"), "note")[0]
    monkeypatch.setenv("TALEHOST_ARCHIVE_URL", "kept")
    ran = talehost("doctor", "archive")
    assert "does not exist" in found(ran, "note")[0]
    assert "works" in found(ran, "ok")[0]
    assert [it for it in Path("kept").rglob("*") if it.is_file()] == []

    Path("file").touch()
    for url, remedy in [("file", "must be a folder"), ("s3://tales", "ARCHIVE_SECRET_KEY")]:
        monkeypatch.setenv("TALEHOST_ARCHIVE_URL", url)
        ran = talehost("doctor", "archive")
        assert (ran.code, remedy in found(ran, "failed")[0]) == (3, True), ran.out


def test_a_buckets_refusal_shows_no_key(talehost, cluster, monkeypatch):
    with Endpoint() as bucket:
        handler = bucket.RequestHandlerClass
        for method in ("do_PUT", "do_GET", "do_DELETE"):
            said = b"<Error><AWSAccessKeyId>my-access-key</AWSAccessKeyId></Error>"
            monkeypatch.setattr(handler, method, raw(said, 403, "text/xml"), raising=False)
        monkeypatch.setenv("TALEHOST_ARCHIVE_URL", "s3://tales")
        monkeypatch.setenv("TALEHOST_ARCHIVE_ENDPOINT", bucket.url)
        monkeypatch.setenv("TALEHOST_ARCHIVE_ACCESS_KEY", "my-access-key")
        monkeypatch.setenv("TALEHOST_ARCHIVE_SECRET_KEY", SECRET)
        ran = talehost("doctor", "archive")
    assert (ran.code, "Check its name, endpoint and keys" in ran.out) == (3, True)
    assert not re.search(f"my-access-key|{SECRET}", ran.out + ran.err)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can write in another's folder")
def test_root_leaves_nothing_in_the_folder_of_another_user(talehost):
    folder = Path("talehost-data")
    folder.mkdir()
    (folder / "redis.log").touch()
    os.chown(folder, 65534, 65534)
    ran = talehost("doctor", "redis", "archive")
    assert ["as user 65534" in it for it in found(ran, "failed")] == [True, True]
    backup = Path(__file__).parents[1] / "backup" / "format-1.gz"
    assert "as user 65534" in talehost("restore", backup).err
    (folder / "redis.log").rename(folder / "appendonly.aof")
    assert "as user 65534" in talehost("backup", "tales.gz").err
    assert [it.name for it in folder.iterdir()] == ["appendonly.aof"]


def test_a_workers_health_check_asks_for_a_worker_on_this_host(talehost, server, monkeypatch):
    assert talehost("worker", "--check", "--redis-url", server.redis_url).code == 0
    monkeypatch.setattr("socket.gethostname", lambda: "another")
    ran = talehost("worker", "--check", "--redis-url", server.redis_url)
    assert (ran.code, "No worker on another" in ran.err) == (3, True)
