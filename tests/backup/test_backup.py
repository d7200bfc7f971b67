"""`talehost backup` and `talehost restore`."""

import gzip
import os

import pytest

from cli.service.backups import restore_backup, write_backup
from game.refusals import Invalid
from tests.backup.world import (
    FOR_EVER,
    answers,
    assert_plays_on,
    assert_still_branches,
    branch_out,
    populate,
)
from tests.harness.processes import Server, talehost


def ring(adventure):
    event = {"event": "MinAI_RegisterEvent", "args": ["A bell rings.", "info"]}
    adventure.client.post(f"{adventure.path}/mod-events", event, headers={"Idempotency-Key": "1"})


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """A backup made while the service ran with a turn in flight, and what the service answered."""
    folder = tmp_path_factory.mktemp("saved")
    with Server(folder, trace_seconds=FOR_EVER) as server:
        world = populate(server.admin)
        busy = server.admin.started()
        busy.play("do", "linger", narrator="client")
        ring(busy)
        branched = branch_out(server.admin)
        made = talehost("backup", folder / "all.gz", "--data-dir", server.data_dir)
        assert made.stdout.startswith("Saved 3 scenarios, 3 adventures, 9 turns, 2 keys"), (
            made.stderr
        )
        return folder / "all.gz", world, answers(server.admin, world), busy, branched


def test_all_is_back_in_a_new_folder_and_plays_on(saved, tmp_path):
    file, world, before, busy, branched = saved
    assert file.stat().st_mode & 0o077 == 0
    restored = talehost("restore", file, "--data-dir", tmp_path / "data", trace_seconds=FOR_EVER)
    assert restored.returncode == 0, restored.stderr

    with Server(tmp_path, trace_seconds=FOR_EVER) as server:
        assert answers(server.admin, world) == before
        assert_plays_on(server.url, world)
        busy = busy.through(server.admin)
        assert len(busy.story()) == 3
        ring(busy)
        assert busy.play()["context"].count("A bell rings.") == 1

        played = server.admin.get(f"/v1/adventures/{world['adventure']}")
        server.admin.delete(busy.path)
        server.admin.delete(f"/v1/keys/{before['/v1/keys']['items'][0]['id']}")
        again = ("restore", file, "--data-dir", server.data_dir)
        assert "there already" in talehost(*again).stderr
        server.admin.get(busy.path, 404)
        filled_in = talehost(*again, "--only-missing")
        assert "0 scenarios, 1 adventure, 1 turn, 0 keys" in filled_in.stdout
        assert len(server.admin.get("/v1/keys")["items"]) == 1
        assert len(busy.story()) == 3
        assert server.admin.get(f"/v1/adventures/{world['adventure']}") == played
        assert_still_branches(branched.through(server.admin))


def test_a_folder_that_was_only_served_counts_as_new(saved, tmp_path):
    with Server(tmp_path) as server:
        restored = talehost("restore", saved[0], "--data-dir", server.data_dir)
    assert "3 scenarios, 3 adventures" in restored.stdout, restored.stderr


def _flip_a_checksum_bit(data):
    return data[:-6] + bytes([data[-6] ^ 1]) + data[-5:]


def _rewritten(change):
    return lambda data: gzip.compress(change(gzip.decompress(data)))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: data[:-200], "damaged"),
        (_flip_a_checksum_bit, "damaged"),
        (_rewritten(lambda text: text.rpartition(b'{"kind":"end"')[0]), "damaged"),
        (
            _rewritten(lambda text: text.replace(b'version":2', b'version":3', 1)),
            "format version 3",
        ),
    ],
)
def test_nothing_of_a_spoilt_backup_is_restored(saved, tmp_path, spoil, cause):
    (tmp_path / "spoilt.gz").write_bytes(spoil(saved[0].read_bytes()))
    refused = talehost("restore", tmp_path / "spoilt.gz", "--data-dir", tmp_path / "data")

    assert (refused.returncode, cause in refused.stderr) == (2, True)
    assert b"talehost:keys" not in b"".join(it.read_bytes() for it in tmp_path.rglob("*.aof"))


def test_a_mistyped_folder_is_not_saved_as_an_empty_backup(tmp_path):
    (tmp_path / "good.gz").write_text("earlier")
    refused = talehost("backup", tmp_path / "good.gz", "--data-dir", tmp_path / "typo")

    assert (refused.returncode, "no Talehost data" in refused.stderr) == (2, True)
    assert [it.read_text() for it in tmp_path.iterdir()] == ["earlier"]


def test_a_mistyped_database_is_not_saved_as_an_empty_backup(server, tmp_path):
    (tmp_path / "good.gz").write_text("earlier")
    url = f"unix://{server.redis().get_connection_kwargs()['path']}?db=1"
    with pytest.raises(Invalid, match="no Talehost data"):
        write_backup(tmp_path / "good.gz", tmp_path, url)

    assert [it.read_text() for it in tmp_path.iterdir()] == ["earlier"]


def test_a_backup_replaces_neither_a_pipe_nor_a_link(server, editor, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(Invalid, match="ordinary file"):
        write_backup(tmp_path / "pipe", server.data_dir, None)

    (tmp_path / "link").symlink_to("far.gz")
    write_backup(tmp_path / "link", server.data_dir, None)
    assert b'"kind":"key"' in gzip.decompress((tmp_path / "far.gz").read_bytes())


def test_a_revision_number_used_again_after_a_restore_runs_the_new_scripts(
    server, editor, tmp_path
):
    def revise(word):
        scenario = {"name": "Test", "prompt": "You wake.", "scripts": {"output": f"'{word}'"}}
        assert editor.put(path, scenario)["revision"] == 2
        assert editor.get(f"{path}/revisions/2")["scripts"]["output"] == f"'{word}'"
        return {adventure.play()["output"] for _ in range(3)}

    adventure = editor.started({"output": "'first'"})
    path = f"/v1/scenarios/{adventure.scenario_id}"
    write_backup(tmp_path / "early.gz", server.data_dir, None)
    assert revise("deleted") == {"deleted"}
    editor.delete(path)
    restore_backup(tmp_path / "early.gz", server.data_dir, None, only_missing=True)
    assert revise("new") == {"new"}
