"""Which actions are offered, and what comes of the model's choice."""

import pytest

from game.mods.registry import Actor
from tests.game.table import codes, logged

STEW = [("Serve", "stew")]


def register(table, name="Serve", **changes):
    args = {
        "actionName": name,
        "actionPrompt": "Serve food.",
        "mcmDescription": "For people.",
        "targetDescription": "The dish",
        "targetEnum": "stew, Bread,,stew",
        "enabled": 1,
        "cooldown": 0,
        "ttl": 10_000,
    }
    table.send("MinAI_RegisterAction" + "NPC" * ("npcName" in changes), args | changes)


def offered(table, speaker=None):
    return [offer.name for offer in table.turn(speaker=speaker).actions]


def test_the_model_is_offered_all_but_the_description_for_people(started):
    table = started()
    register(table)
    [offer] = table.turn().actions
    assert table.prompts[-1].actions == (offer,)
    assert offer.model_dump() == {
        "name": "Serve",
        "prompt": "Serve food.",
        "target_description": "The dish",
        "targets": ("stew", "Bread"),
    }


def test_a_choice_becomes_a_command_that_the_output_hook_sees(started):
    table = started(output="log(JSON.stringify(info.commands))")
    register(table)
    report = table.turn(speaker="Bran", takes=[("serve", " bread")])
    command = {"speakerName": "Bran", "command": "ExtCmdServe", "parameter": "Bread"}
    assert [it.model_dump() for it in report.commands] == logged(report)["output"] == [command]


def test_no_listed_targets_means_free_text(started):
    table = started()
    register(table, targetEnum="")
    commands = table.turn(takes=[("Serve", "Eel pie"), ("Serve", None)]).commands
    assert [it.parameter for it in commands] == ["Eel pie", ""]


def test_a_choice_off_the_list_is_dropped_with_a_warning_and_costs_no_cooldown(started):
    table = started()
    register(table, cooldown=60)
    report = table.turn(takes=[("Dance", ""), ("Serve", "ale"), ("Serve", None)])
    assert (report.status, report.commands) == ("completed", ())
    assert codes(report) == ["action_not_offered", *["action_target_not_listed"] * 2]
    assert offered(table) == ["Serve"]


@pytest.mark.parametrize("withdrawal", [{"enabled": 0}, {"enabled": False}, {"ttl": 0}])
def test_an_action_can_be_withdrawn(started, withdrawal):
    table = started()
    register(table)
    register(table, **withdrawal)
    assert (table.mods.registrations, offered(table)) == ((), [])


def test_an_action_expires_but_not_while_the_model_thinks(started):
    def slowly(prompt):
        table.now += 60
        return table.narrator(takes=STEW)(prompt)

    table = started()
    register(table, ttl=60)
    report = table.play(table.mod("RequestResponse", "Food!", "chat", "Bran").move, slowly)
    assert (len(report.commands), table.mods.registrations) == (1, ())


def test_an_npcs_own_action_is_theirs_alone_and_hides_a_general_one(started):
    table = started(actions=[{"name": "Serve", "prompt": "Built in."}])
    register(table, "Pour", npcName="Bran")
    register(table, npcName="Bran", actionPrompt="His own.")
    assert (offered(table), offered(table, "Mira")) == (["Serve"], ["Serve"])
    his = table.turn(speaker="bran").actions
    assert {it.name: it.prompt for it in his} == {"Serve": "His own.", "Pour": "Serve food."}


def test_each_use_doubles_the_cooldown_at_most_five_times(started):
    table = started()
    for seconds in (2, 4, 8, 16, 32, 64, 64):
        register(table, cooldown=2)
        assert table.turn(takes=STEW).commands
        table.now += seconds - 0.5
        assert offered(table) == []
        table.now += 0.5


@pytest.mark.parametrize(("pause", "withheld"), [(299, 20), (300, 10)])
def test_five_minutes_without_a_use_reset_the_cooldown(started, pause, withheld):
    table = started()
    register(table, cooldown=10)
    table.turn(takes=STEW)
    table.now += pause
    table.turn(takes=STEW)
    assert table.mods.cooldown_left(table.mods.registrations[0], table.now) == withheld


def test_neither_undo_nor_registering_again_ends_a_cooldown(started):
    table = started()
    register(table, cooldown=10)
    table.turn(takes=STEW)
    assert table.turn("retry").actions == ()
    table.undo()
    register(table, enabled=0)
    register(table, cooldown=10)
    assert offered(table) == []


def test_an_action_with_a_cooldown_is_taken_once_in_a_turn(started):
    table = started(actions=[{"name": "Serve", "prompt": "", "cooldown": 10}])
    report = table.turn(takes=STEW * 2)
    assert (len(report.commands), codes(report), offered(table)) == (1, ["action_not_offered"], [])


def test_a_failed_turn_sends_no_command_and_starts_no_cooldown(started):
    table = started(output="if (info.commands.length) throw 1; text")
    register(table, cooldown=10)
    report = table.turn(takes=STEW)
    assert (report.status, report.commands, offered(table)) == ("failed", (), ["Serve"])


@pytest.mark.parametrize(
    ("factions", "left"),
    [
        (["Innkeepers"], "Wave Flirt Bed Serve Wink Join"),
        (["MinAI_NoActionsFaction"], "Serve Wink Join"),
        (["nonsfwactionsfaction"], "Wave Serve"),
        (["Guards", "My NOSEXACTIONSFACTION 2"], "Wave Flirt Serve Wink"),
        (["NoActionsFaction", "NoSexActionsFaction"], "Serve Wink"),
        (["NoActions", "Faction"], "Wave Flirt Bed Serve Wink Join"),
    ],
)
def test_the_speakers_factions_withhold_actions(started, factions, left):
    built_in = {"Wave": [], "Flirt": ["nsfw"], "Bed": ["Sex"]}
    table = started(actions=[{"name": k, "prompt": "", "tags": v} for k, v in built_in.items()])
    for name, tags in {"Serve": [], "Wink": ["NSFW"], "Join": ["sex"]}.items():
        register(table, name, tags=tags)
    table.describe(Actor(name="Bran", factions=factions))
    assert offered(table, "BRAN") == left.split()
    assert len(offered(table, "Mira")) == 6
