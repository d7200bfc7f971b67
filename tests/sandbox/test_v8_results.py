"""How a hook is run, and what counts as its result."""

import json

import pytest

MODIFIER = """const modifier = (text) => {
  state.calls = (state.calls || 0) + 1;
  return { text: text + "!" };
};
"""


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("({text: 'new'})", "new"),
        ("'bare'", "bare"),
        ("({text: ' '})", " "),
        ("({text: '\\u200b\\n'})", "\u200b\n"),
        ("({text: ''})", ""),
        ("({text: null})", None),
        ("null", None),
        ("({})", "hello"),
        ("undefined", "hello"),
        ("text = 'only assigned'; void 0", "hello"),
        ("state.count = 1", "hello"),
        ("// nothing but a comment", "hello"),
        (" \n\t", "hello"),
        ("", "hello"),
        ("(async () => ({text: await 'later'}))()", "later"),
    ],
)
def test_the_last_expression_is_the_result(js, source, text):
    assert js.run(source).text == text


@pytest.mark.parametrize(
    "ending",
    [
        "modifier(text)",
        "modifier(text);\n// Leave this line alone",
        "modifier(text) /* the end */ ;;",
        "modifier(text);\nfunction declaredLast() {}",
        "const wrapper = (text) => modifier(text);\nwrapper(text)",
        "modifier.call(null, text)",
        "",
        "void 0",
        "// modifier(text)",
        "/* modifier(text) */",
        "const hint = 'modifier(text)', other = `modifier(text)`;",
    ],
)
def test_modifier_runs_exactly_once(js, ending):
    outcome = js.run(MODIFIER + ending)
    assert (outcome.text, json.loads(outcome.state)["calls"]) == ("hello!", 1)


@pytest.mark.parametrize("ending", ["modifier(text)", "modifier(text); void 0", ""])
def test_a_modifier_that_returns_nothing_is_not_called_again(js, ending):
    outcome = js.run("function modifier(text) { log('called') }\n" + ending)
    assert (outcome.text, outcome.logs) == ("hello", ("called",))


def test_the_host_calls_modifier_with_the_current_text(js):
    assert js.run("text = 'changed';\n" + MODIFIER + "void 0").text == "changed!"


def test_modifier_may_come_from_the_library(js):
    assert js.run("// The library does it all.", library=MODIFIER).text == "hello!"


def test_a_blank_hook_does_not_run_the_library(js):
    assert js.run("\n", library="throw new Error('ran')").text == "hello"


def test_a_library_may_end_in_a_comment(js):
    assert js.run("word", library="const word = 'shared' // no newline").text == "shared"


@pytest.mark.parametrize(
    ("source", "stop"),
    [("({text, stop: true})", True), ("({stop: 1})", True), ("stop = true; ({text})", False)],
)
def test_only_a_returned_stop_counts(js, source, stop):
    assert js.run(source).stop is stop


@pytest.mark.parametrize(
    ("text", "kind"),
    [("7", "a number"), ("[]", "an array"), ("{}", "an object"), ("true", "a boolean")],
)
def test_text_of_another_type_is_named(js, text, kind):
    failure = js.fail(f"({{text: {text}}})")
    assert failure.code == "script_error"
    assert failure.message == f"TypeError: The hook's text must be a string, not {kind}"


@pytest.mark.parametrize(
    "source",
    [
        "undeclared = 'yes'; undeclared",
        "with ({word: 'yes'}) word",
        "010 === 8 && 'yes'",
        "(function () { return this === globalThis && 'yes' })()",
        "if (true) { function inBlock() { return 'yes' } } inBlock()",
        "var word = 'yes'; globalThis.word",
        "const word = 'yes'; eval('word')",
        "Function('return \"yes\"')()",
        "class A { static #word = 'yes'; static get word() { return A.#word } } A?.word ?? 'no'",
    ],
)
def test_sloppy_and_modern_javascript_both_run(js, source):
    assert js.run(source).text == "yes"


def test_a_library_may_ask_for_strict_mode(js):
    assert js.run(MODIFIER + "modifier(text)", library="'use strict';").text == "hello!"
    assert "not defined" in js.fail("undeclared = 1", library="'use strict';").message


@pytest.mark.parametrize("text", ["\ud83d", "a\ude00\ud83db", "😀 é \0 \u2028", "\\ud83d \\\ud83d"])
def test_any_string_survives_every_way_in_and_out(js, text):
    outcome = js.run(
        "state.copy = [text, memory, history[0].text, storyCards[0].entry, state.old, info.name];"
        "addWorldEntry('copy', text); quests.push(text); log(text); text",
        text=text,
        memory=text,
        history=[{"text": text, "type": "do"}],
        entries=[{"entry": text}],
        state=json.dumps({"old": text}, ensure_ascii=False),
        info={"name": text},
    )
    assert (outcome.text, outcome.logs) == (text, (text,))
    assert json.loads(outcome.state)["copy"] == [text] * 6
    assert json.loads(outcome.quests) == [text]
    assert json.loads(outcome.entries[1])["entry"] == text


def test_the_source_may_hold_any_character(js):
    assert js.run("'\0 \ud83d 😀'").text == "\0 \ud83d 😀"


def test_lengths_are_in_utf16_units(js):
    assert js.run("text.length + text[0]", text="😀").text == "2\ud83d"
