from redis import Redis

from benchmarks.rig.cluster import ADMIN_KEY, Cluster, free_port
from tests.faults.counting import SCRIPTS, turns_applied
from tests.harness.client import Client, eventually


def test_the_service_follows_a_failover(tmp_path):
    with Cluster(tmp_path) as cluster:
        master = cluster.add_redis("--repl-diskless-sync-delay", "0")
        cluster.add_redis("--replicaof", "127.0.0.1", str(master))
        redis, port = cluster.redis(), free_port()
        eventually(lambda: redis.info("replication").get("slave0", {}).get("state") == "online")
        (tmp_path / "sentinel.conf").write_text(
            f"bind 127.0.0.1\nport {port}\n"
            f"sentinel monitor tales 127.0.0.1 {master} 1\n"
            f"sentinel auth-pass tales {cluster.password}\n"
            "sentinel down-after-milliseconds tales 1000\n"
            "sentinel failover-timeout tales 3000\n"
        )
        program = cluster.stores[0].command[0]
        command = [program, str(tmp_path / "sentinel.conf"), "--sentinel"]
        cluster.start(cluster.others, "sentinel", command)
        cluster.settings |= {
            "redis_url": f"redis://:{cluster.password}@tales/0",
            "redis_sentinels": f"127.0.0.1:{port}",
        }
        cluster.add_api()
        cluster.add_worker()
        cluster.await_ready()
        admin = Client(cluster.admin.url, ADMIN_KEY)
        adventure = admin.started(SCRIPTS)
        turn = adventure.play("do", "knock", narrator="client")

        # Replication is not synchronous, so without this wait the last turn could be lost.
        assert redis.pipeline(False).set("mark", 1).wait(1, 30_000).execute() == [True, 1]
        eventually(lambda: Redis("127.0.0.1", port, protocol=2).sentinel_slaves("tales"))
        cluster.stores[0].end_by(0)
        eventually(lambda: admin.send("GET", "/healthz").is_success)

        assert adventure.answer(turn, "It opens.")["status"] == "completed"
        assert adventure.play("do", "enter")["status"] == "completed"
        assert turns_applied(adventure) == 2
