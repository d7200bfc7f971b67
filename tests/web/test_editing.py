"""Managing and editing scenarios in the studio."""

import json
import zipfile

from playwright.sync_api import expect

from tests.harness.client import Client


def only_scenario(editor):
    [summary] = editor.get("/v1/scenarios")["items"]
    return editor.get(f"/v1/scenarios/{summary['id']}")


def test_create_duplicate_export_and_delete(user, editor):
    user.visit(editor)
    expect(user.page.get_by_text("No scenarios yet")).to_be_visible()
    user.press("New scenario")
    user.dialog.get_by_label("Language").select_option("Python")
    user.answer("Create", Name="Marsh")
    user.begin()
    expect(user.story).to_contain_text("Move 1")
    user.code.press("Control+End")
    user.page.keyboard.type('info["actionC')
    expect(user.page.get_by_role("option", name="actionCount")).to_be_visible()

    user.page.get_by_role("link", name="Scenarios").click()
    user.answer("Discard")
    user.press("Actions for Marsh", "Duplicate", "Actions for Copy of Marsh")
    with user.page.expect_download() as download:
        user.press("Export as a zip")
    assert download.value.suggested_filename == "copy-of-marsh.zip"
    assert any(it.endswith("input.py") for it in zipfile.ZipFile(download.value.path()).namelist())

    user.press("Actions for Marsh", "Delete")
    expect(user.dialog).to_contain_text("1 adventure")
    user.answer("Delete")
    expect(user.button("Actions for Marsh")).to_have_count(0)
    assert only_scenario(editor)["name"] == "Copy of Marsh"


def test_a_dropped_folder_is_imported(user, editor, tmp_path):
    for name, text in {
        "src/Input.js": "text + '!'",
        "cards.json": json.dumps([{"keys": "wolf", "value": "Grey."}]),
        "node_modules/x/input.js": "not ours",
    }.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    user.visit(editor)
    expect(user.button("New scenario")).to_be_visible()
    user.drop(tmp_path)
    expect(user.dialog).to_contain_text("src/Input.js")
    scenario = only_scenario(editor)
    assert scenario["scripts"]["input"] == "text + '!'"
    assert scenario["world_entries"] == [{"keys": "wolf", "entry": "Grey."}]


def test_a_zip_with_a_syntax_error_opens_at_the_line(user, editor, tmp_path):
    with zipfile.ZipFile(tmp_path / "old.zip", "w") as archive:
        archive.writestr("shared.js", "var one = 1;")
        archive.writestr("outputModifier.js", "// Old.\nvar two = ;")
    user.visit(editor)
    user.choose_files("Import files", tmp_path / "old.zip")
    user.answer("Open it to mend")
    expect(user.page.locator(".cm-line:has(.cm-lintRange-error)")).to_have_text("var two = ;")
    user.answer("Close")
    user.rewrite("text")
    user.save(2)
    scripts = only_scenario(editor)["scripts"]
    assert (scripts["library"], scripts["output"]) == ("var one = 1;", "text")


def test_cards_and_an_addon_are_added_from_files(user, editor, tmp_path):
    (tmp_path / "cards.json").write_text(json.dumps([{"keys": "owl", "value": "Wise.", "x": 1}]))
    (tmp_path / "dice/.git").mkdir(parents=True)
    (tmp_path / "dice/.git/output.js").write_text("not ours")
    (tmp_path / "dice/input.py").write_text("def modifier(text): return text")
    path = user.open(editor, world_entries=[{"keys": "wolf", "entry": "Grey."}])
    user.tab(user.editor, "World")
    user.press("Card files")
    user.choose_files("Add from a card file", tmp_path / "cards.json")
    expect(user.editor).to_contain_text("2 entries")
    user.drop(tmp_path / "cards.json")
    expect(user.editor).to_contain_text("3 entries")
    user.tab(user.editor, "Add-ons")
    user.press("Add-on files")
    user.choose_files("Add from a folder", tmp_path / "dice")
    user.answer("Close")
    user.save(2)
    saved = editor.get(path)
    assert saved["world_entries"][1:] == [{"keys": "owl", "entry": "Wise.", "x": 1}] * 2
    [addon] = saved["addons"]
    assert (addon["engine"], addon["scripts"]["output"]) == ("python", None)


def test_saving_changes_only_what_was_edited(user, editor):
    path = user.open(
        editor,
        {"library": "// a\r\n// b\n// c\r", "input": "// half \ud83d\r\ntext"},
        memory="One.\r\nTwo.",
        world_entries=[{"keys": "a", "entry": " A ", "id": 2**63 + 1, "more": {"x": [None]}}],
        addons=[{"name": "dice", "scripts": {"output": "text\r\n"}}],
        actions=[{"name": "Wave", "prompt": "Wave.", "targets": ["a, b"]}],
    )
    expected = editor.get(path)
    user.append("x")
    expect(user.editor.get_by_role("tab", name="Library unsaved")).to_be_visible()
    user.tab(user.editor, "Input")
    user.append("\n// new")
    user.tab(user.editor, "Library")
    user.code.press("Control+z")
    user.tab(user.editor, "Story")
    user.editor.get_by_label("Prompt").fill("You fall.")
    user.tab(user.editor, "Settings")
    user.editor.get_by_label("Context length").fill("900")
    limit = user.editor.get_by_label("Context change limit")
    limit.clear()
    limit.press_sequentially("95")  # Too high for an editor, though its 9 alone is not.
    user.tab(user.editor, "World")
    user.editor.get_by_role("listitem").get_by_role("button").click()
    user.editor.get_by_label("Keys").fill("b")
    user.save(2)

    expected["scripts"]["input"] += "\r\n// new"
    expected["world_entries"][0]["keys"] = "b"
    saved = editor.get(path)
    changed = {"prompt": "You fall.", "max_chars": 900, "revision": 2}
    assert saved == expected | changed | {"updated_at": saved["updated_at"]}
    expect(user.button("Save")).to_be_disabled()


def test_an_addon_is_written_with_completion_and_checked_as_it_is_typed(user, editor):
    path = user.open(editor)
    user.tab(user.editor, "Add-ons")
    user.press("Add")
    user.editor.get_by_label("Name").fill("dice")
    user.press("Edit scripts")
    user.tab(user.editor, "Library")
    user.append("function rollDie() {}")
    user.tab(user.editor, "Input")
    for typed, offered in [("state.memory.fr", "frontMemory"), (" = ; roll", "rollDie")]:
        user.code.press_sequentially(typed)
        user.page.get_by_role("option", name=offered).click()
    expect(user.editor.get_by_role("button", name="input:1:28")).to_be_visible()
    user.rewrite("text")
    expect(user.editor.get_by_role("button", name="input:1:")).to_have_count(0)
    user.save(2)
    scenario = editor.get(path)
    assert scenario["scripts"]["input"] is None
    assert [(it["name"], it["scripts"]["input"]) for it in scenario["addons"]] == [("dice", "text")]


def test_a_newer_revision_is_not_overwritten_unasked_and_can_be_restored(user, editor):
    path = user.open(editor, {"input": "text"})
    editor.put(path, editor.get(path) | {"scripts": {"input": "text // theirs"}})
    user.append(" // mine")
    user.press("Save")
    user.answer("Compare")
    expect(user.editor.locator("del")).to_have_text("text // theirs")
    assert editor.get(path)["revision"] == 2

    user.press("Save")
    user.answer("Save mine over it")
    expect(user.notice).to_contain_text("revision 3")
    assert editor.get(path)["scripts"]["input"] == "text // mine"

    user.page.get_by_role("navigation", name="Revisions").get_by_text("Revision 2").click()
    user.press("Restore revision 2")
    expect(user.notice).to_contain_text("revision 4")
    assert editor.get(path)["scripts"]["input"] == "text // theirs"
    user.tab(user.editor, "Input")
    expect(user.code).to_have_text("text // theirs")


def test_unsaved_changes_outlast_a_slip_and_a_replaced_key(user, admin):
    key = admin.post("/v1/keys", {"role": "editor", "name": "Mara"}, 201)
    path = user.open(Client(admin.url, key["key"]))
    address = user.page.url
    user.append("// precious")
    user.page.go_back()
    user.answer("Cancel")
    expect(user.page).to_have_url(address)
    user.page.once("dialog", lambda it: it.dismiss())
    with user.page.expect_event("dialog") as warning:
        user.page.get_by_role("link", name="Talehost").evaluate("() => location.reload()")
    assert warning.value.type == "beforeunload"

    renewed = admin.post(f"/v1/keys/{key['id']}/rotate")["key"]
    user.page.keyboard.press("Control+s")
    user.page.get_by_label("Key", exact=True).fill(renewed)
    user.press("Sign in", "Save")
    expect(user.notice).to_contain_text("revision 2")
    assert admin.get(path)["scripts"]["input"] == "// precious"


def test_a_large_scenario_is_searched_whole_and_drawn_in_part(user, editor):
    library = "".join(f"function f{it}(text) {{ return text; }}\n" for it in range(13_000))
    entries = [{"keys": f"key{it}", "entry": f"Place {it}."} for it in range(2000)]
    path = user.open(editor, {"library": library}, world_entries=entries)
    user.append("// The\n// end")
    assert user.page.locator(".cm-line").count() < 500
    user.tab(user.editor, "World")
    rows = user.editor.get_by_role("listitem")
    expect(rows).to_have_count(50)
    user.editor.get_by_label("Search entries").fill("PLACE 1999")
    rows.get_by_role("button").click()
    user.editor.get_by_label("Entry", exact=True).fill("The end.")
    user.save(2)
    saved = editor.get(path)
    assert saved["scripts"]["library"] == library + "// The\n// end"
    assert saved["world_entries"] == [*entries[:-1], {"keys": "key1999", "entry": "The end."}]
