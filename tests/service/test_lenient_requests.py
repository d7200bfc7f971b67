"""Requests as real clients send them, such as with null for a field that is not set."""

from game.scenario import Scenario


def test_null_is_the_same_as_leaving_an_optional_field_out(editor):
    unset = dict.fromkeys(Scenario.model_fields) | {"name": "N"}
    addon = {"name": "A", "engine": None, "scripts": None}
    action = {"name": "Wave", "prompt": "Wave.", "targets": None, "cooldown": None}
    editor.post("/v1/scenarios", unset, 201)
    made = editor.post("/v1/scenarios", unset | {"addons": [addon], "actions": [action]}, 201)
    adventure = editor.adventure(made["id"], seed=None, placeholders=None)
    opening = adventure.play("start", None, narrator=None, stream=None, speaker=None)
    actor = editor.put(f"{adventure.path}/actors/Bo", {"factions": None, "description": None})

    assert (opening["status"], opening["narrator"]) == ("completed", "server")
    assert actor == {"name": "Bo", "factions": [], "description": ""}


def test_null_excuses_neither_a_required_nor_an_unknown_field(editor):
    for body, field in (({"name": None}, "name"), ({"name": "N", "promt": None}, "promt")):
        assert editor.post("/v1/scenarios", body, 422)["errors"][0]["field"] == field


def test_null_leaves_an_entrys_standard_fields_alone(editor):
    adventure = editor.started(world_entries=[{"keys": "k", "entry": "Old.", "type": "Place"}])
    edit = {"keys": None, "entry": "New.", "type": None, "own": None}
    entry = editor.patch(f"{adventure.path}/world-entries/1", edit)
    assert [entry[name] for name in edit] == ["k", "New.", "Place", None]


def test_a_client_narrator_may_answer_with_an_action_alone(editor):
    adventure = editor.started(actions=[{"name": "Wave", "prompt": "Wave."}])
    waiting = adventure.play(narrator="client")
    adventure.answer(waiting, None, 422, action=None)
    turn = adventure.answer(waiting, None, action={"name": "Wave"})
    assert (turn["output"], turn["commands"][0]["command"]) == (None, "ExtCmdWave")


def test_an_empty_cursor_or_event_id_is_none(editor):
    adventure = editor.started()
    assert len(editor.get("/v1/adventures", cursor="")["items"]) == 1
    with editor.http.stream("GET", f"{adventure.path}/events", headers={"Last-Event-ID": ""}) as it:
        assert it.status_code == 200


def test_a_ttl_may_be_the_largest_int_that_a_mod_has(editor):
    adventure = editor.started()
    adventure.mod("MinAI_SetContext", ["needs", "curse", "Cursed for ever.", 2**31 - 1])
    assert "Cursed for ever." in adventure.play()["context"]


def test_health_answers_a_head_request(admin):
    admin.expect(200, "HEAD", "/healthz")
