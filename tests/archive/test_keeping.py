"""Backups, restores, deletions and erasures reach what is archived."""

import gzip
import os
from collections import Counter
from functools import partial

import pytest

from cli.service.backups import restore_backup, write_backup
from cli.terminal import Unavailable
from game.refusals import Conflict, Invalid
from lifecycle.backup import saving
from store.archive.objects import ArchiveUnavailable
from store.db import keyspace
from tests.harness.client import eventually
from tests.harness.players import path_of


def test_a_backup_holds_it_and_wakes_nothing(server, editor, vault, file_of, tmp_path):
    adventure = editor.started({"input": "state.said = text; text"})
    turn = adventure.play("do", "wait")
    paths = (adventure.path, f"{adventure.path}/turns", f"/v1/turns/{turn['id']}/trace")
    before = list(map(editor.get, paths))
    vault.put_away(adventure)

    file = file_of(vault.head(adventure.id).place)
    aside = file.rename(tmp_path / "aside")
    with pytest.raises(Unavailable, match=f"lacks object .* of adventure {adventure.id}"):
        write_backup(tmp_path / "all.gz", server.data_dir, None)
    aside.rename(file)
    write_backup(tmp_path / "all.gz", server.data_dir, None)
    assert vault.holds(adventure)

    editor.delete(adventure.path)
    vault.collect()
    eventually(lambda: not vault.objects_of(adventure))
    restore_backup(tmp_path / "all.gz", server.data_dir, None, only_missing=True)
    assert list(map(editor.get, paths)) == before


def test_a_backup_that_an_archiving_overtakes_is_whole(editor, vault):
    adventure = editor.started()
    adventure.play()
    records = saving._adventure(vault.db, vault.archive, adventure.id, pytest.fail)
    first = next(records)
    vault.put_away(adventure)
    assert Counter(it.kind for it in (first, *records)) == {"turn": 2, "change": 2, "adventure": 1}


def test_an_object_is_a_backup_of_its_adventure(server, editor, vault, file_of, tmp_path):
    adventure = editor.started()
    story = adventure.story()
    vault.put_away(adventure)
    (tmp_path / "one.gz").write_bytes(file_of(vault.head(adventure.id).place).read_bytes())
    restore_backup(tmp_path / "one.gz", server.data_dir, None, only_missing=True)
    assert vault.holds(adventure)

    editor.delete(adventure.path)
    restore_backup(tmp_path / "one.gz", server.data_dir, None, only_missing=False)
    assert adventure.story() == story


def test_a_backup_keeps_the_last_good_copy_from_which_one_adventure_is_mended(
    server, editor, vault, file_of, tmp_path, capsys
):
    scenario, folder, nightly = editor.scenario(), server.data_dir, tmp_path / "nightly.gz"
    spoilt, erased = (editor.adventure(scenario, player=it) for it in ("ann", "bob"))
    spoilt.play("start")
    story = spoilt.story()
    vault.put_away(spoilt)
    write_backup(nightly, folder, None)
    editor.delete(path_of("bob"))
    os.truncate(file_of(vault.head(spoilt.id).place), 100)

    for _ in range(2):
        write_backup(nightly, folder, None)
    [kept] = tmp_path.glob("nightly.gz.before-damage-*")
    assert capsys.readouterr().err.count(spoilt.id) == 2

    mend = partial(restore_backup, data_dir=folder, redis_url=None, only_missing=False)
    with pytest.raises(Invalid, match="does not hold that adventure"):
        mend(nightly, adventure_id=spoilt.id)
    with pytest.raises(Conflict, match="Delete it first"):
        mend(kept, adventure_id=spoilt.id)
    editor.delete(spoilt.path)
    mend(kept, adventure_id=spoilt.id)
    assert spoilt.story() == story
    editor.get(erased.path, 404)

    write_backup(nightly, folder, None)
    vault.put_away(spoilt)
    os.truncate(file_of(vault.head(spoilt.id).place), 100)
    write_backup(nightly, folder, None)
    assert len(list(tmp_path.glob("nightly.gz.before-damage-*"))) == 2
    assert spoilt.id in (tmp_path / "nightly.gz.left-out").read_text()

    editor.delete(f"/v1/scenarios/{scenario}")
    with pytest.raises(Conflict, match=f"needs scenario {scenario}"):
        mend(kept, adventure_id=spoilt.id)


def test_a_bundle_of_traces_is_no_backup_and_its_damage_is_told(server, editor, vault, file_of):
    adventure, warnings = editor.started(), []
    vault.put_away(adventure)
    [bundle] = map(file_of, {*vault.objects_of(adventure)} - {vault.head(adventure.id).place})
    with pytest.raises(Invalid, match="only traces"):
        restore_backup(bundle, server.data_dir, None, only_missing=True)

    os.truncate(bundle, 100)
    records = list(saving._adventure(vault.db, vault.archive, adventure.id, warnings.append))
    assert records[-1].id == adventure.id
    assert warnings == [
        f"The trace of some turns of adventure {adventure.id} is damaged, and was left out."
    ]
    editor.delete(adventure.path)


def test_a_damaged_object_fails_only_its_adventure(editor, vault, file_of):
    adventure = editor.started()
    vault.put_away(adventure)
    file = file_of(vault.head(adventure.id).place)
    file.write_bytes(gzip.compress(gzip.decompress(file.read_bytes())[:-20]))

    assert editor.get(adventure.path, 500)["code"] == "record_unreadable"
    assert vault.keys_of(adventure) == {keyspace.adventure(adventure.id).turns}
    assert len(editor.get("/v1/adventures")["items"]) == 1
    editor.delete(adventure.path)


@pytest.mark.parametrize("what", ["player", "scenario"])
def test_erasing_leaves_no_object_and_no_mention(editor, vault, what):
    scenario, redis = editor.scenario(), vault.db.redis
    size = editor.get("/v1/storage")["stored_bytes"]
    asleep, woken = (editor.adventure(scenario, player="ann") for _ in range(2))
    turns = [it.play("start")["id"] for it in (asleep, woken)]
    vault.put_away(asleep, woken)
    woken.read()
    assert all(len(vault.objects_of(it)) >= 2 for it in (asleep, woken))

    editor.delete(path_of("ann") if what == "player" else f"/v1/scenarios/{scenario}")
    vault.collect()
    for adventure in (asleep, woken):
        eventually(lambda: not vault.objects_of(adventure))  # noqa: B023
        assert not vault.keys_of(adventure)
        assert not redis.hexists(keyspace.ARCHIVED, adventure.id)
        assert redis.zscore(keyspace.ARCHIVING, adventure.id) is None
    assert not redis.exists(*map(keyspace.turn, turns))
    assert editor.get("/v1/storage")["stored_bytes"] == (size if what == "player" else 0)


def test_with_its_folder_gone_others_play_on_and_nothing_is_lost(server, editor, vault):
    asleep, playing = editor.started(), editor.started()
    story = asleep.story()
    vault.put_away(asleep)
    aside = (server.data_dir / "archive").rename(server.data_dir / "unmounted")
    try:
        refused = editor.send("GET", asleep.path)
        assert (refused.status_code, refused.json()["code"]) == (503, "archive_unavailable")
        assert "Retry-After" in refused.headers
        assert str(server.data_dir) not in refused.text
        assert "retry: " in editor.send("GET", f"{asleep.path}/events").text
        with pytest.raises(ArchiveUnavailable):
            vault.put_away(playing)
        assert playing.play()["status"] == "completed"
    finally:
        aside.rename(server.data_dir / "archive")
    assert asleep.story() == story
