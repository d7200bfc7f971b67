import pytest

from game.moves import Move
from game.narrators.interface import ModelError
from game.refusals import Invalid, TooLarge
from game.revision import admit_scenario
from game.scenario import Scenario
from game.settings import GameSettings
from tests.game.table import addon, after_start

MEDDLE = """
state.n = info.actionCount; addStoryCard('k', 'e'); quests.push(1);
mod.setContext('m', 'k' + info.actionCount, 'v', 60);
"""


@pytest.mark.parametrize("hook", ["input", "context", "output"])
def test_a_failed_turn_changes_nothing(started, hook):
    hooks = {"input": "text", hook: "log('so far'); if (info.actionCount) null.x; text"}
    table = started(library=MEDDLE, **hooks)
    table.mod("RegisterEvent", "A bell rings.", "info")
    before = table.adventure, table.mods
    report = table.turn("do", "knock")
    assert (report.status, report.error.code, report.error.hook) == ("failed", "script_error", hook)
    assert report.hooks[-1].logs == ("so far",)
    assert (table.adventure, table.mods) == before


def test_a_model_error_changes_nothing(started):
    def fail(prompt):
        raise ModelError("No model.")

    table = started(input=MEDDLE + "text")
    before = table.adventure, table.mods
    error = table.play(Move(type="do", text="knock"), fail).error
    assert (error.code, error.message) == ("model_error", "No model.")
    assert (table.adventure, table.mods) == before


def test_an_error_names_its_set_script_and_line(new):
    broken = addon(
        "dice", library="// Dice\r\nfunction roll() {\r\n  missing();\r\n}", output="roll()"
    )
    error = new(library="\n" * 9, output="text", addons=[broken]).turn("start").error
    assert (error.set, error.hook, error.script) == ("dice", "output", "library")
    assert (error.line, error.column, error.source_line) == (3, 3, "  missing();")
    assert "missing is not defined" in error.message


def test_minified_code_is_shown_around_the_column(new):
    error = new(input="0;" * 2000 + "missing();" + "0;" * 2000).turn("start").error
    assert "missing()" in error.source_line and len(error.source_line) == 200


def test_a_timeout_names_its_hook_and_set_and_the_next_turn_works(started):
    table = started(addons=[addon("slow", input="while (text.includes('wait')); text")])
    error = table.turn("do", "wait").error
    assert error.code == "timeout" and error.message.startswith("The input hook of set slow")
    assert table.turn("do", "go").status == "completed"


@pytest.mark.parametrize(("text", "named"), [("7", "number"), ("[]", "array"), ("{}", "object")])
def test_text_of_another_type_is_an_error_that_names_it(started, text, named):
    error = started(output=after_start(f"{{text: {text}}}")).turn().error
    assert error.code == "script_error" and named in error.message


def test_an_action_past_its_limit_fails_the_turn(new):
    error = new(output="'x'.repeat(100001)").turn("start").error
    assert error.code == "size_limit" and "100,001" in error.message


def test_a_syntax_error_is_refused_at_upload(sandbox):
    scenario = Scenario(name="x", addons=[addon("dice", library="1", input="1;\nlet = = 2")])
    with pytest.raises(Invalid, match="input script of the add-on dice, line 2") as refusal:
        admit_scenario(scenario, sandbox, GameSettings())
    assert refusal.value.code == "syntax_error"
    assert refusal.value.details["source_line"] == "let = = 2"


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"scripts": {"library": "é" * (2 * 1024 * 1024 + 1)}}, "The scripts"),
        ({"max_chars": 256_001}, "max_chars"),
        ({"prompt": "x" * 256_001}, "prompt"),
        ({"addons": [addon(str(number)) for number in range(9)]}, "Add-ons"),
        ({"world_entries": [{"keys": "", "entry": ""}] * 10_001}, "10,001 entries"),
    ],
)
def test_a_scenario_past_a_limit_is_refused(sandbox, fields, named):
    with pytest.raises(TooLarge, match=named):
        admit_scenario(Scenario(name="x", **fields), sandbox, GameSettings())


def test_an_entry_that_json_cannot_hold_is_refused(sandbox):
    scenario = Scenario(name="x", world_entries=[{"keys": "", "entry": "", "odds": float("nan")}])
    with pytest.raises(Invalid, match="cannot be saved"):
        admit_scenario(scenario, sandbox, GameSettings())
