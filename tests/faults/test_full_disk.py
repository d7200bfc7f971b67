import subprocess
from contextlib import suppress
from pathlib import Path

import httpx2
import pytest

from benchmarks.rig.cluster import Cluster, environment, free_port
from tests.faults.counting import SCRIPTS, turns_applied
from tests.harness.client import Client, eventually
from tests.harness.processes import ADMIN_KEY, TALEHOST, with_own_mounts

ROOT = Path(__file__).parents[2]


def on_a_small_disk(folder, *command):
    """The disk is a tmpfs that only this command sees."""
    return [*with_own_mounts('mount -t tmpfs -o size=16m disk "$0"', folder), *command]


@pytest.fixture
def disk(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    return disk


def test_the_doctor_warns_of_a_small_disk(disk):
    command = on_a_small_disk(disk, *TALEHOST, "doctor", "redis", "--data-dir", str(disk))
    ran = subprocess.run(command, env=environment(), cwd=ROOT, capture_output=True, text=True)
    assert f"warning The disk that holds {disk} has 16 MB free. Free some" in " ".join(
        ran.stdout.split()
    )


def test_a_full_disk_is_named_and_the_service_goes_on_when_there_is_room(disk, tmp_path):
    port = free_port()
    admin = Client(f"http://127.0.0.1:{port}", ADMIN_KEY)
    env = environment(admin_key=ADMIN_KEY, data_dir=disk, port=port, workers=1)

    def health():
        with suppress(httpx2.TransportError):
            return admin.send("GET", "/healthz").json().get("code", "ok")

    with Cluster(tmp_path) as cluster:
        command = on_a_small_disk(disk, *TALEHOST, "serve", "--no-samples")
        serve = cluster.start(cluster.others, "serve", command, env | {"PYTHONPATH": str(ROOT)})
        eventually(lambda: health() == "ok")
        adventure = admin.started(SCRIPTS)
        turn = adventure.play("do", "knock", narrator="client")
        filler = Path(f"/proc/{serve.pid}/root{disk}/filler")

        filler.write_bytes(bytes(15_500_000))
        eventually(lambda: health() == "storage_full")
        assert adventure.answer(turn, "It opens.")["status"] == "completed"
        assert adventure.play("do", "enter", status=503)["code"] == "storage_full"

        with pytest.raises(OSError, match="No space"), filler.open("ab") as file:
            file.write(bytes(2_000_000))
        eventually(lambda: cluster.log_of(serve).count('"disk full"') >= 2)
        eventually(lambda: health() == "storage_full")
        assert admin.delete(adventure.path, 503)["code"] == "storage_full"
        assert turns_applied(adventure) == 1

        filler.unlink()
        eventually(lambda: health() == "ok")
        assert adventure.play("do", "enter")["status"] == "completed"
        assert turns_applied(adventure) == 2
