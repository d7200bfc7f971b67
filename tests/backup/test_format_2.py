"""Every release opens what was stored in format version 2. `format-2` is never remade."""

from tests.backup.stored import Stored, assert_large_state_rewinds
from tests.backup.world import assert_still_branches
from tests.chat.door import Door
from tests.harness.client import Adventure, Client, eventually

FIXTURE = Stored("format-2")
THEN = FIXTURE.then


def named(client, name):
    return Adventure(client, **THEN["adventures"][name])


def assert_whole(server):
    admin = server.admin
    FIXTURE.assert_answers_stand(server)
    Client(server.url, THEN["revoked"]).get("/v1/me", 401)
    assert_large_state_rewinds(named(admin, "large"))
    assert_still_branches(named(admin, "branched"))
    assert_the_player_plays_on(Client(server.url, THEN["player"]))
    assert admin.post(f"/v1/turns/{THEN['repeated']}/replay")["differences"] == []
    assert_background_calls_are_answered(named(admin, "asking"))
    assert_the_chat_is_found(Client(server.url, THEN["editor"]))
    recalling = named(admin, "long")
    eventually(lambda: "under the mill" in recalling.play("do", "find the astrolabe")["context"])


def assert_the_player_plays_on(player):
    [listed] = player.get("/v1/adventures")["items"]
    assert (listed["player"], listed["title"], listed["metadata"]) == ("Zoë", "Été", {"slot": 1})
    adventure = named(player, "archived")
    again = adventure.play("do", "knock", headers={"Idempotency-Key": "move-1"})
    assert again["id"] == THEN["repeated"]
    assert adventure.by_token().play()["status"] == "completed"


def assert_background_calls_are_answered(adventure):
    """The answer to `omen` had been stored. The call `sign` was under way."""

    def state_once_answered():
        adventure.play("do", "listen")
        state = adventure.read()["state"]
        return state["sign"] != "pending" and state

    state = eventually(state_once_answered)
    assert (state["omen"], state["sign"]) == ("The lamps burn low.", "done")


def assert_the_chat_is_found(editor):
    chat = THEN["chat"]
    door = Door(editor, chat["scenario"])
    door.say(*chat["texts"], "climb the stairs")
    assert door.adventure_id == chat["adventure"]
    assert [move for move, _ in door.turns()][-2:] == ["cross the yard", "climb the stairs"]


def test_a_version_2_data_folder_opens_whole_and_its_turns_go_on(tmp_path):
    FIXTURE.assert_folder_opens(tmp_path, assert_whole)


def test_a_version_2_backup_opens_whole(tmp_path):
    FIXTURE.assert_backup_opens(tmp_path, assert_whole)
