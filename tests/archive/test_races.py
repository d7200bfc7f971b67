"""Whatever happens while an object is on its way, nothing is lost and nothing is left behind."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from lifecycle.archive import adventures, traces
from store.archive import ledger
from store.db import keyspace
from tests.harness.client import eventually


class Killed(BaseException):
    pass


class Meanwhile:
    """The real archive, with something that happens right after each write or read."""

    def __init__(self, vault, happening):
        self.archive, self.happening = vault.archive, happening

    def put(self, place, content):
        self.archive.put(place, content)
        if place.adventure_id != ledger.MARKS:
            self.happening()

    def get(self, place):
        content = self.archive.get(place)
        self.happening()
        return content


def put_away_during(vault, adventure, happening):
    return adventures.put_away(vault.db, Meanwhile(vault, happening), vault.head(adventure.id))


CHANGES = {
    "a turn": lambda it: it.play("story", "A heron lands."),
    "a turn in flight": lambda it: it.play("story", "A heron lands.", narrator="client"),
    "an edit": lambda it: it.client.patch(it.path, {"memory": "A heron lands."}),
    "a mod's event": lambda it: it.mod("MinAI_RegisterEvent", ["A heron lands.", "info"]),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_that_races_the_archiving_wins(editor, vault, change):
    adventure = editor.started()
    assert not put_away_during(vault, adventure, lambda: CHANGES[change](adventure))

    if turn_id := adventure.read()["turn_in_flight"]:
        adventure.answer({"id": turn_id}, " So.")
    assert "A heron lands." in adventure.play()["context"]
    vault.collect()
    eventually(lambda: not vault.objects_of(adventure))


def test_a_write_that_leaves_the_head_alone_wins_too(editor, vault):
    """A chat's transcript is written like this."""
    adventure, redis = editor.started(), vault.db.redis
    main = keyspace.adventure(adventure.id).main
    for value in ("new", "changed"):
        assert not put_away_during(vault, adventure, partial(redis.hset, main, "later", value))
        assert redis.hget(main, "later") == value.encode()


def test_an_undo_that_races_a_trace_is_kept(editor, vault):
    adventure = editor.started()
    turn = adventure.play()
    undoing = Meanwhile(vault, lambda: editor.post(f"{adventure.path}/undo"))
    traces.put_away(vault.db, undoing, adventure.id, vault.db.now())
    assert editor.get(f"/v1/turns/{turn['id']}")["undone"]


def test_a_kill_after_the_write_leaves_it_in_redis_and_the_object_is_collected(editor, vault):
    def kill():
        raise Killed

    adventure = editor.started()
    story = adventure.story()
    with pytest.raises(Killed):
        eventually(lambda: put_away_during(vault, adventure, kill))
    vault.collect()
    assert len(vault.objects_of(adventure)) == 1

    vault.collect(adventure)
    eventually(lambda: not vault.objects_of(adventure))
    assert adventure.story() == story


def test_an_object_that_was_collected_while_its_writer_stalled_is_never_named(editor, vault):
    adventure = editor.started()
    story = adventure.story()
    assert not put_away_during(vault, adventure, lambda: vault.collect(adventure))
    assert adventure.story() == story


def test_of_two_that_archive_it_at_once_only_the_loser_s_object_goes(editor, vault):
    adventure = editor.adventure(editor.scenario())
    assert not put_away_during(vault, adventure, lambda: vault.put_away(adventure))
    vault.collect(adventure)
    eventually(lambda: vault.objects_of(adventure) == [vault.head(adventure.id).place])
    assert adventure.play("start")["status"] == "completed"


def test_a_late_waking_undoes_no_later_turn(editor, vault):
    def play_and_archive():
        adventure.play("story", "A heron lands.")
        vault.put_away(adventure)

    adventure = editor.started()
    vault.put_away(adventure)
    adventures.wake(vault.db, Meanwhile(vault, play_and_archive), adventure.id)
    vault.db.redis.zadd(keyspace.DISCARDS, {f"{adventure.id}/": 0})  # As a restore may leave it.
    vault.collect()
    assert "A heron lands." in "".join(adventure.story())


def test_many_that_wake_it_at_once_get_one_story(editor, vault):
    adventure = editor.started()
    story = adventure.story()
    vault.put_away(adventure)

    def wake_and_read(_):
        adventures.wake(vault.db, vault.archive, adventure.id)
        return adventure.story()

    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(wake_and_read, range(6))) == [story] * 6


@pytest.mark.parametrize("way", ["archiving", "waking"])
def test_a_deletion_that_races_either_is_final(editor, vault, way):
    adventure = editor.started()
    deleting = Meanwhile(vault, lambda: editor.send("DELETE", adventure.path))
    if way == "waking":
        vault.put_away(adventure)
        adventures.wake(vault.db, deleting, adventure.id)
    else:
        assert not adventures.put_away(vault.db, deleting, vault.head(adventure.id))
        editor.send("DELETE", adventure.path)

    editor.get(adventure.path, 404)
    vault.collect()
    eventually(lambda: not vault.objects_of(adventure))
    assert not vault.keys_of(adventure)


def test_a_redis_that_is_rolled_back_past_a_waking_finds_the_object(editor, vault):
    adventure, redis = editor.started(), vault.db.redis
    story = adventure.story()
    vault.put_away(adventure)
    stub = redis.hget(keyspace.ARCHIVED, adventure.id)
    adventure.play()
    vault.collect()

    redis.pipeline().unlink(*vault.keys_of(adventure)).hset(
        keyspace.ARCHIVED, adventure.id, stub
    ).execute()
    assert adventure.story() == story
