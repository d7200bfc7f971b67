"""What an earlier release stored: a data folder with turns in flight, and a backup of it."""

import json
import tarfile
from pathlib import Path

from tests.backup.world import FOR_EVER, as_far_as, assert_plays_on
from tests.faults.counting import turns_applied
from tests.harness.client import Adventure
from tests.harness.processes import Server, talehost


class Stored:
    def __init__(self, name):
        self.folder = Path(__file__).parent / name
        self.then = json.loads((self.folder / "answers.json").read_text())

    def unpack(self, data_dir):
        with tarfile.open(self.folder / "data-folder.tar.xz") as tar:
            tar.extractall(data_dir, filter="data")

    def assert_folder_opens(self, tmp_path, assert_whole):
        self.unpack(tmp_path / "data")
        with Server(tmp_path, trace_seconds=FOR_EVER) as server:
            self.assert_turns_go_on(server.admin)
            assert_whole(server)

    def assert_backup_opens(self, tmp_path, assert_whole):
        arguments = ("restore", self.folder / "backup.gz", "--data-dir", tmp_path / "data")
        restored = talehost(*arguments, trace_seconds=FOR_EVER)
        assert (restored.returncode, restored.stderr) == (0, "")
        with Server(tmp_path, trace_seconds=FOR_EVER) as server:
            assert_whole(server)

    def assert_answers_stand(self, server):
        for path, answer in self.then["answers"].items():
            assert as_far_as(answer, server.admin.get(path)) == answer, path
        assert_plays_on(server.url, self.then["world"])

    def assert_turns_go_on(self, admin):
        admin.post("/v1/admin/queue/resume")
        for name, turn in self.then["in_flight"].items():
            adventure = opened(admin, turn["adventure_id"])
            if name == "awaiting_client":
                assert as_far_as(turn, admin.get(f"/v1/turns/{turn['id']}")) == turn
                adventure.answer(turn, " It clears.")
            assert adventure.ended(turn)["status"] == "completed", name
            assert turns_applied(adventure) == 1
            assert admin.post(f"/v1/turns/{turn['id']}/replay")["differences"] == []
            if name == "answered":
                assert adventure.story()[-1] == " It rains."


def opened(client, adventure_id):
    return Adventure(client, adventure_id, "", "")


def assert_large_state_rewinds(large):
    client = large.client
    assert client.post(f"{large.path}/redo")["state"]["count"] == 4
    large.play("do", "count")
    states = [client.post(f"{large.path}/undo")["state"] for _ in range(3)]
    assert [(it["count"], len(it["log"])) for it in states] == [(4, 800), (3, 800), (2, 800)]
