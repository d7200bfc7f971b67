"""Bad input, limits, and who may send what."""

import pytest

from tests.mods.modding import SERVE_FOOD, describe, happen, offer, registered, set_context

NOTHING = {"contexts": [], "actions": [], "actors": [], "lines": []}
BAD_EVENTS = [
    ("MinAI_Dance", [], "event"),
    ("MinAI_RegisterEvent", ["Rain."], "eventType"),
    ("MinAI_RegisterEvent", ["Rain.", "info", "more"], "args"),
    ("MinAI_RegisterEvent", [7, "info"], "eventLine"),
    ("MinAI_RegisterEvent", {"eventLine": "Rain."}, "eventType"),
    ("MinAI_RegisterEvent", {"eventLine": "Rain.", "eventType": "info", "ttl": 1}, "ttl"),
    ("MinAI_RequestResponse", ["Rain.", "info", ""], "targetName"),
    ("MinAI_RequestResponseDialogue", [None, "Hello.", "Marta"], "speakerName"),
    ("MinAI_SetContext", ["needs", "hunger", "Starving.", "60"], "ttl"),
    ("MinAI_SetContext", ["needs", "hunger", "Starving.", -1], "ttl"),
    ("MinAI_SetContext", ["needs", "hunger", "Starving.", True], "ttl"),
    ("MinAI_SetContextNPC", ["needs", "hunger", "Starving.", 60, "Marta"], "npcName"),
    ("MinAI_RegisterAction", SERVE_FOOD | {"actionName": "Serve Food"}, "actionName"),
    ("MinAI_RegisterAction", SERVE_FOOD | {"actionName": "Serve\n"}, "actionName"),
    ("MinAI_RegisterAction", SERVE_FOOD | {"enabled": "yes"}, "enabled"),
    ("MinAI_RegisterAction", SERVE_FOOD | {"targetEnum": ["stew"]}, "targetEnum"),
    ("MinAI_RegisterActionNPC", SERVE_FOOD, "npcName"),
]


def test_a_bad_event_names_its_argument_and_changes_nothing(adventure):
    for event, args, argument in BAD_EVENTS:
        problem = adventure.mod(event, args, 422)
        assert problem["argument"] == argument, problem
        assert argument in problem["detail"] or argument == "args", problem
    assert registered(adventure) == NOTHING


def test_arguments_that_are_no_list_or_object_are_refused_plainly(adventure):
    problem = adventure.mod("MinAI_RegisterEvent", "Rain.", 422)
    assert problem["detail"] == "args: Input should be an object, or an array in MinAI's order."


def test_a_bad_actor_names_its_field(adventure):
    def refused(name, body):
        return adventure.client.put(f"{adventure.path}/actors/{name}", body, 422)["detail"]

    assert refused("Marta", {"factions": "Cooks"}).startswith("factions: ")
    assert refused("Marta", {"factions": ["Cooks"] * 101}).startswith("factions: ")
    assert refused("M" * 201, {}).startswith("name: ")
    assert refused("", {}).startswith("name: ")


def test_a_text_past_the_limit_is_refused_with_both_sizes(adventure):
    too_long = set_context(adventure, "essay", "x" * 4001, status=413)
    assert (too_long["size"], too_long["limit"]) == (4001, 4000)
    assert "eventValue" in too_long["detail"]
    assert "description" in describe(adventure, "M", description="x" * 4001, status=413)["detail"]
    assert registered(adventure) == NOTHING
    set_context(adventure, "essay", "x" * 4000)


@pytest.mark.parametrize(
    ("kind", "add"),
    [
        ("contexts", lambda adventure, name, status: set_context(adventure, name, "", 600, status)),
        ("actions", lambda adventure, name, status: offer(adventure, status, actionName=name)),
        ("actors", lambda adventure, name, status: describe(adventure, name, status=status)),
    ],
)
def test_a_full_adventure_takes_replacements_but_nothing_new(small_server, kind, add):
    adventure = small_server.admin.started()
    add(adventure, "One", 200)
    add(adventure, "Two", 200)

    assert add(adventure, "Three", 413)["limit"] == 2
    add(adventure, "Two", 200)
    assert len(registered(adventure)[kind]) == 2


def test_a_turn_makes_room_for_more_lines(small_server):
    adventure = small_server.admin.started()
    happen(adventure, "One.")
    happen(adventure, "Two.")

    assert adventure.mod("MinAI_RegisterEvent", ["Three.", "info"], 413)["limit"] == 2
    assert "One.\n\nTwo." in adventure.play()["context"]
    happen(adventure, "Three.")


def test_mods_need_a_key_of_the_adventures_owner(editor, frontend):
    adventure = frontend.adventure(editor.scenario())
    happen(adventure, "Rain.")
    for outsider, status in ((adventure.by_token(), 403), (adventure.through(editor), 404)):
        outsider.mod("MinAI_RegisterEvent", ["Snow.", "info"], status)
        describe(outsider, "Marta", status=status)
        outsider.client.delete(f"{adventure.path}/actors/Marta", status)
        outsider.client.get(f"{adventure.path}/mods", status)

    assert registered(adventure) == NOTHING | {"lines": ["\nRain.\n"]}
