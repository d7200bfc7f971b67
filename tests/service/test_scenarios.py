"""Uploading, revising, listing and deleting scenarios, as JSON and as files."""

import json

import pytest

from game.scenario import Scenario
from tests.files.bringing import zipped


def upload(client, files, status=201, route="import", **data):
    parts = [("files", it) for it in (files.items() if isinstance(files, dict) else files)]
    return client.post(f"/v1/scenarios/{route}", status=status, files=parts, data=data)


def written(client, scenario_id):
    found = client.get(f"/v1/scenarios/{scenario_id}")
    return {name: found[name] for name in Scenario.model_fields}


@pytest.mark.parametrize("route", ["/v1/scenarios", "/v1/scenarios/check"])
def test_a_syntax_error_is_refused_with_its_place(editor, route):
    scripts = {"library": "const a = 1\n\n\n", "output": "text\nconst = 2"}
    problem = editor.post(route, {"name": "N", "scripts": scripts}, 422)

    assert [problem[it] for it in ("code", "script", "line", "column")] == [
        "syntax_error",
        "output",
        2,
        7,
    ]
    assert editor.get("/v1/scenarios")["items"] == []


def test_a_check_stores_nothing(editor):
    editor.post("/v1/scenarios/check", {"name": "N", "scripts": {"input": "text"}}, 204)
    assert editor.get("/v1/scenarios")["items"] == []


def test_each_put_is_a_revision_that_can_be_restored(editor):
    path = f"/v1/scenarios/{editor.scenario({'input': 'text'}, name='First')}"
    first = editor.get(path)

    assert editor.put(path, first | {"name": "Second"})["revision"] == 2
    editor.put(path, first | {"scripts": {"input": "("}}, 422)
    assert editor.put(path, editor.get(f"{path}/revisions/1"))["revision"] == 3
    notes = editor.get(f"{path}/revisions")["items"]
    assert [(it["revision"], it["name"]) for it in notes] == [
        (3, "First"),
        (2, "Second"),
        (1, "First"),
    ]
    editor.get(f"{path}/revisions/4", 404)


def test_a_newer_revision_is_not_overwritten(editor):
    path = f"/v1/scenarios/{editor.scenario()}"
    loaded = {"If-Match": editor.send("GET", path).headers["etag"]}
    editor.put(path, {"name": "Mine"}, headers=loaded)

    assert editor.put(path, {"name": "Yours"}, 412, headers=loaded)["revision"] == 2
    assert editor.get(path)["name"] == "Mine"


def test_only_an_admin_raises_the_context_limit(admin, editor):
    editor.post("/v1/scenarios", {"name": "N", "max_context_change": 0.8}, 403)
    scenario = editor.scenario({"context": "'All new'"}, max_context_change=0.5)
    path = f"/v1/scenarios/{scenario}"
    editor.put(path, editor.get(path) | {"max_context_change": 1, "context_change_allowed": 1}, 403)

    admin.patch(f"/v1/admin/scenarios/{scenario}", {"max_context_change": 1})
    editor.put(path, editor.get(path))
    assert editor.adventure(scenario).play("start")["context"] == "All new"


def test_pages_hold_each_item_once_while_the_list_grows(editor):
    made = [editor.scenario() for _ in range(5)]
    page = editor.get("/v1/scenarios", limit=2)
    seen = page["items"]
    while page["next_cursor"]:
        editor.scenario()
        page = editor.get("/v1/scenarios", limit=2, cursor=page["next_cursor"])
        seen += page["items"]
    assert [it["id"] for it in seen] == made[::-1]


def test_ai_dungeons_zip_and_cards_play_and_round_trip(editor):
    scripts = {"shared.js": "\ufeffconst mark = '*'\r\n", "OutputModifier.js": "text + mark\r\n"}
    cards = [{"keys": "gate", "value": "It is shut.", "useForCharacterCreation": False}]
    files = {"scripts.zip": zipped(scripts), "cards.json": json.dumps(cards).encode()}
    made = upload(editor, files, name='A "name"\r\nX: y')

    assert editor.adventure(made["id"]).narrate("start", "", "Hi")["output"] == "Hi*"
    export = editor.send("GET", f"/v1/scenarios/{made['id']}/export")
    assert export.headers["content-disposition"] == 'attachment; filename="a-name-x-y.zip"'
    again = upload(editor, {"export.zip": export.content})
    assert written(editor, again["id"]) == written(editor, made["id"])
    [card] = editor.get(f"/v1/scenarios/{made['id']}/export", format="story_cards")
    assert cards[0].items() <= card.items()


def test_a_folder_can_be_read_without_being_stored(editor):
    read = upload(editor, {"repo/src/Input.js": b"oops(", "repo/README.md": b"Hi"}, 200, "read")
    assert read["scenario"]["scripts"]["input"] == "oops("
    assert editor.get("/v1/scenarios")["items"] == []


@pytest.mark.parametrize(
    ("files", "named"),
    [
        ({"input.js": b"1", "inputModifier.js": b"2"}, ["input.js", "inputModifier.js"]),
        ({"scripts.zip": b"not a zip"}, ["scripts.zip"]),
        ([("input.js", b"1"), ("input.js", b"2")], ["input.js"]),
    ],
)
def test_a_doubtful_upload_is_refused_by_name(editor, files, named):
    detail = upload(editor, files, 422)["detail"]
    assert all(name in detail for name in named)


def test_a_folder_may_have_thousands_of_files(editor):
    files = {"input.js": b"text"} | {f".git/objects/{number}": b"" for number in range(1500)}
    assert upload(editor, files, 200, "read")["scenario"]["scripts"]["input"] == "text"


def test_a_zip_sent_bare_is_told_how_to_come(editor):
    answer = editor.http.post("/v1/scenarios/import", content=zipped({"input.js": "text"}))
    assert (answer.status_code, "curl -F files=@" in answer.json()["detail"]) == (422, True)
