"""Actions on offer, and the commands that come of them."""

from tests.harness.client import eventually
from tests.mods.modding import (
    COMMAND,
    commands_sent,
    describe,
    dishes_sent,
    offer,
    offered,
    registered,
    serve,
    until_ended,
)


def test_a_listener_gets_the_command_before_the_end_of_its_turn(adventure):
    offer(adventure)
    with adventure.by_token().events() as events:
        turn = serve(adventure, "STEW", speaker="Marta")
        *_, sent, ended = until_ended(events, turn)

    command = {"speakerName": "Marta", "command": "ExtCmdServeFood", "parameter": "stew"}
    assert (sent["event"], sent["data"]) == (COMMAND, command | {"turn_id": turn["id"]})
    assert turn["commands"] == ended["data"]["commands"] == [command]


def test_a_listener_that_comes_back_misses_none_and_gets_none_twice(adventure):
    offer(adventure, targetEnum="")
    serve(adventure, "first")
    [first] = commands_sent(adventure)
    serve(adventure, "second")
    serve(adventure, "third")

    assert dishes_sent(adventure, after=first["id"]) == ["second", "third"]


def test_a_failed_turn_sends_none_and_starts_no_cooldown(editor):
    adventure = editor.started({"output": "if (info.commands.length) throw new Error('no'); text"})
    offer(adventure, cooldown=600)
    turn = serve(adventure, "stew")

    assert (turn["status"], turn["commands"]) == ("failed", [])
    assert dishes_sent(adventure) == []
    assert registered(adventure)["actions"][0]["cooldown_left"] == 0


def test_undo_recalls_none_and_redo_repeats_none_but_a_retry_may_send_another(adventure):
    offer(adventure)
    serve(adventure, "stew")
    adventure.client.post(f"{adventure.path}/undo")
    adventure.client.post(f"{adventure.path}/redo")
    serve(adventure, "bread", "retry")

    assert dishes_sent(adventure) == ["stew", "bread"]


def test_an_output_sent_twice_is_one_command(adventure):
    offer(adventure)
    turn = serve(adventure, "stew")
    assert adventure.answer(turn, " There.", action={"name": "ServeFood", "target": "stew"}) == turn
    assert dishes_sent(adventure) == ["stew"]


def test_a_choice_off_the_list_is_dropped_with_a_warning(adventure):
    offer(adventure)
    turns = serve(adventure, "goose"), serve(adventure, "stew", name="Steal")

    assert [[it["code"] for it in turn["warnings"]] for turn in turns] == [
        ["action_target_not_listed"],
        ["action_not_offered"],
    ]
    assert [turn["output"] for turn in turns] == [" There.", " There."]
    assert dishes_sent(adventure) == []


def test_the_stand_in_takes_the_action_that_a_line_mentions(adventure):
    offer(adventure)
    for line in ("Fine weather.", "Some stew, please."):
        adventure.mod("MinAI_RequestResponse", [line, "chat", "Marta"])
    assert dishes_sent(adventure) == ["stew"]


def test_an_action_is_withdrawn_by_enabled_or_by_ttl(adventure):
    for name in ("Stays", "Disabled", "Ended"):
        offer(adventure, actionName=name)
    offer(adventure, actionName="disabled", enabled=0)
    offer(adventure, actionName="Ended", ttl=0)
    assert offered(adventure) == ["Stays"]


def test_a_cooldown_outlasts_undo_and_registering_again(adventure):
    offer(adventure, cooldown=200, tags=["kitchen"])
    serve(adventure, "stew")
    adventure.client.post(f"{adventure.path}/undo")
    offer(adventure, cooldown=200, tags=["kitchen"], ttl=900)

    [listed] = registered(adventure)["actions"]
    assert 100 < listed.pop("cooldown_left") < 200
    assert 800 < listed.pop("ttl_left") < 900
    assert listed == {
        "name": "ServeFood",
        "prompt": "Serve a dish.",
        "description": "Lets cooks sell food.",
        "target_description": "The dish",
        "targets": ["bread", "stew"],
        "npc": None,
        "tags": ["kitchen"],
        "cooldown": 200,
    }
    assert offered(adventure) == []


def test_a_cooldown_ends_and_the_next_is_twice_as_long(adventure):
    def left():
        return registered(adventure)["actions"][0]["cooldown_left"]

    offer(adventure, cooldown=0.05)
    serve(adventure, "stew")
    eventually(lambda: left() == 0)
    offer(adventure, cooldown=100)

    assert serve(adventure, "bread")["commands"]
    assert 100 < left() < 200


def test_factions_withhold_actions(editor):
    built_in = [{"name": "Wave", "prompt": ""}, {"name": "Swear", "prompt": "", "tags": ["nsfw"]}]
    adventure = editor.started(actions=built_in)
    offer(adventure)
    offer(adventure, actionName="Seduce", tags=["sex"])

    def left_to(*factions):
        describe(adventure, "Marta", *factions)
        return offered(adventure, speaker="MARTA")

    assert left_to("Cooks") == ["Wave", "Swear", "ServeFood", "Seduce"]
    assert left_to("Cooks", "minai_NoActionsFaction") == ["ServeFood", "Seduce"]
    assert left_to("my_nonsfwactionsfaction_2") == ["Wave", "ServeFood"]
    assert left_to("NoSexActionsFaction") == ["Wave", "Swear", "ServeFood"]
    assert offered(adventure, speaker="Undescribed") == ["Wave", "Swear", "ServeFood", "Seduce"]
    assert [it["ttl_left"] for it in registered(adventure)["actions"][:2]] == [None, None]


def test_actors_are_listed_replaced_and_forgotten_in_any_case(adventure):
    describe(adventure, "marta", "Cooks", description="Old.")
    marta = describe(adventure, "Marta")
    odd = describe(adventure, "J%27zargo%2F%C3%89lan%20%3F")

    assert marta == {"name": "Marta", "factions": [], "description": ""}
    assert odd["name"] == "J'zargo/Élan ?"
    assert registered(adventure)["actors"] == [marta, odd]
    adventure.client.delete(f"{adventure.path}/actors/MARTA")
    adventure.client.delete(f"{adventure.path}/actors/MARTA", 404)
    assert registered(adventure)["actors"] == [odd]
