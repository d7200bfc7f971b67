"""What a hook's result does to the turn."""

import pytest

from game.moves import Move
from game.narrators.interface import Reply
from game.narrators.stand_in import improvise
from tests.game.table import MEMORY, OPENING, REPLY, after_start, codes

KNOCK = "\n> You knock.\n"
MARK = "if (info.actionCount) { state.seen = true; addStoryCard('k', 'e') }\n"


@pytest.mark.parametrize(
    ("result", "recorded"),
    [
        ("({text: 'new'})", ["new"]),
        ("'bare'", ["bare"]),
        ("' '", [" "]),
        ("'\\u200b'", ["\u200b"]),
        ("'\\ud83d'", ["\ud83d"]),
        ("undefined", [KNOCK]),
        ("({})", [KNOCK]),
        ("(stop = true, {text})", [KNOCK]),
        ("({text: null})", []),
        ("({text: ''})", []),
    ],
)
def test_the_input_hooks_text_is_the_players_action(started, result, recorded):
    table = started(input=after_start(result))
    report = table.turn("do", "knock")
    assert (report.status, report.input) == ("completed", next(iter(recorded), None))
    assert table.story == [OPENING, REPLY, *recorded, REPLY]


@pytest.mark.parametrize(("text", "recorded"), [("text", [KNOCK]), ("''", []), ("null", [])])
def test_a_stop_in_the_input_hook_keeps_changes_and_calls_no_model(started, text, recorded):
    table = started(input=MARK + after_start(f"{{text: {text}, stop: true}}"), context="text")
    report = table.turn("do", "knock")
    assert (report.status, report.context, report.output) == ("stopped", None, None)
    assert (len(report.hooks), len(table.prompts)) == (1, 1)
    assert table.story == [OPENING, REPLY, *recorded]
    assert table.count == 1 + len(recorded)
    assert table.state["seen"] and len(table.cards) == 1


def test_a_stop_in_the_context_hook_keeps_the_action(started):
    table = started(context=MARK + after_start("{text, stop: true}"))
    assert table.turn("do", "knock").status == "stopped"
    assert (table.story, len(table.prompts)) == ([OPENING, REPLY, KNOCK], 1)
    assert table.state["seen"]


@pytest.mark.parametrize("text", ["null", "''", "undefined"])
def test_the_context_stays_when_its_hook_gives_no_text(new, text):
    report = new(context=f"({{text: {text}}})").turn("start")
    assert (report.context, report.warnings) == (f"{MEMORY}\n{OPENING}", ())


@pytest.mark.parametrize("text", ["null", "''"])
def test_nothing_is_added_when_the_output_hook_gives_no_text(started, text):
    table = started(output=MARK + after_start(f"{{text: {text}}}"))
    report = table.turn("continue")
    assert (report.status, report.output) == ("completed", None)
    assert (table.story, table.count, table.state["seen"]) == ([OPENING, REPLY], 1, True)


def test_a_stop_in_the_output_hook_means_nothing(new):
    report = new(output="({text, stop: true})").turn("start")
    assert (report.status, report.output) == ("completed", REPLY)


@pytest.mark.parametrize("source", [None, "", " \n"])
def test_a_missing_or_blank_hook_passes_its_text_through(new, source):
    report = new(library="throw 1", input=source).turn("start")
    assert (report.input, report.hooks) == (OPENING, ())


def test_each_hook_reports_the_message_as_it_left_it(new):
    hooks = {"input": "state.message = 'first'; ({text})", "output": "state.message = 'last'; text"}
    report = new(**hooks).turn("start")
    assert [run.message for run in report.hooks] == ["first", "last"]
    assert report.message == "last"


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("''", None),
        ("{text: 'Psst', visibleTo: ['Ann']}", "Psst"),
        ("[{text: 'One'}, 'Two']", "One\nTwo"),
        ("7", "7"),
    ],
)
def test_a_message_of_any_shape_becomes_text(new, value, message):
    assert new(input=f"state.message = {value}; text").turn("start").message == message


@pytest.mark.parametrize(
    ("dialect", "hook", "status", "added"),
    [
        ("phoenix", "input", "stopped", []),
        ("phoenix", "context", "stopped", ["\n> You wait.\n"]),
        ("phoenix", "output", "completed", ["\n> You wait.\n", "stop"]),
        ("classic", "input", "completed", ["stop", REPLY]),
    ],
)
def test_the_text_stop_stops_a_phoenix_turn(started, dialect, hook, status, added):
    table = started(dialect=dialect, **{hook: after_start("{text: 'stop'}")})
    assert (table.turn("do", "wait").status, table.story[2:]) == (status, added)


@pytest.mark.parametrize(
    ("result", "warnings"),
    [
        ("memory + history.map((it) => it.text).join('') + text", ["output_repeats_context"]),
        ("memory + text.repeat(20)", []),
    ],
)
def test_an_output_that_repeats_the_context_is_warned_of(started, result, warnings):
    assert codes(started(output=after_start(result)).turn("do", "knock twice")) == warnings


@pytest.mark.parametrize(
    ("narrator", "result", "warnings"),
    [
        (improvise, "text", []),
        (improvise, "text.slice(0, -1) + '! Gold: 3'", []),
        (improvise, "history.map((it) => it.text).join('') + text", ["output_repeats_context"]),
        (lambda prompt: Reply(text=prompt.context), "text", ["output_repeats_context"]),
    ],
)
def test_the_stand_in_saying_the_same_twice_is_nobody_s_fault(new, narrator, result, warnings):
    table = new(memory="", output=after_start(result))
    table.play(Move(type="start"), lambda prompt: improvise(prompt.but(seed=3)))
    report = table.play(Move(type="continue"), lambda prompt: narrator(prompt.but(seed=3)))
    assert codes(report) == warnings


@pytest.mark.parametrize("dialect", ["classic", "phoenix"])
def test_what_a_hook_adds_to_a_full_context_pushes_out_the_oldest_story(new, dialect):
    source = "text.slice(0, info.memoryLength) + '+'.repeat(500) + text.slice(info.memoryLength)"
    story = " ".join(map(str, range(1000)))
    report = new(dialect=dialect, prompt=story, max_chars=2000, context=source).turn("start")
    assert report.context.startswith(MEMORY + "+" * 500)
    assert (report.context.endswith(story[-1000:]), codes(report)) == (True, ["context_truncated"])
