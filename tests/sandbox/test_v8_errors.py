"""An error gives its script, its own line and column, and a stack of the script's frames alone."""

import pytest

from sandbox.calls import HOOKS, Checked, Place, Program

LIBRARY = "// Helpers\nfunction gold(purse) {\n  return purse.coins.gold;\n}"
HOOK = "const modifier = (text) => {\n  log('counting');\n  return gold({});\n};\nmodifier(text)"


@pytest.mark.parametrize("hook", HOOKS)
def test_an_error_in_the_library_is_traced_through_the_hook(js, hook):
    failure = js.fail(HOOK, library=LIBRARY, hook=hook)
    assert failure.code == "script_error"
    assert failure.message == "TypeError: Cannot read properties of undefined (reading 'gold')"
    assert failure.place == Place("library", 3, 22)
    assert failure.stack.splitlines() == [
        "at gold (library:3:22)",
        f"at modifier ({hook}:3:10)",
        f"at <top level> ({hook}:5:1)",
    ]
    assert failure.logs == ("counting",)


@pytest.mark.parametrize(
    "library", ["", "1\n", "1\r\n2\r\n", "1\r2\r", "1\u20282\u2029", "\ufeff1", "`\n\n`", "'😀'"]
)
def test_the_library_does_not_shift_the_hook(js, sandbox, library):
    assert js.fail("1;\r\n  missing", library=library).place == Place("input", 2, 3)
    assert sandbox.check(Program("v8", library, "1;\r\n  )")).place == Place("input", 2, 3)


@pytest.mark.parametrize(
    ("source", "stack"),
    [
        ("removeStoryCard(4)", ["at <top level> (input:1:1)"]),
        ("function modifier() { missing }", ["at modifier (input:1:23)"]),
        ("[1].map(() => missing)", ["at <anonymous> (input:1:15)", "at <top level> (input:1:5)"]),
        ("JSON.parse('{')", ["at <top level> (input:1:6)"]),
        ("eval('\\n\\nmissing')", ["at <top level> (input:1:1)"]),
        ("eval('(')", ["at <top level> (input:1:1)"]),
        ("state.toJSON = function mine() { missing }", ["at mine (input:1:34)"]),
        ("async function modifier() { await 0; missing }", ["at modifier (input:1:38)"]),
    ],
)
def test_the_stack_has_no_host_frames(js, source, stack):
    failure = js.fail(source)
    assert (failure.code, failure.stack.splitlines()) == ("script_error", stack)
    assert stack[0].endswith(f"(input:{failure.place.line}:{failure.place.column})")


def test_a_script_sees_the_same_stack(js):
    stack = js.run("\nnew Error('here').stack", library=LIBRARY).text
    assert stack == "Error: here\n    at <top level> (input:2:1)"


@pytest.mark.parametrize(
    ("thrown", "message"),
    [
        ("'no gold'", "Uncaught no gold"),
        ("404", "Uncaught 404"),
        ("null", "Uncaught null"),
        ("{reason: 'late'}", 'Uncaught {"reason":"late"}'),
        ("'one\\ntwo'", "Uncaught one\ntwo"),
        ("Error('one\\n  ^\\n\\ntwo')", "Error: one\n  ^\n\ntwo"),
        ("Error('a\\n    at b (library:9:9)')", "Error: a\n    at b (library:9:9)"),
        ("Error('😀')", "Error: 😀"),
    ],
)
def test_anything_may_be_thrown(js, thrown, message):
    failure = js.fail(f"\nthrow {thrown}", library=LIBRARY)
    assert (failure.code, failure.message) == ("script_error", message)
    assert (failure.place.script, failure.place.line) == ("input", 2)


@pytest.mark.parametrize(
    "thrown", ["Symbol()", "Object.create(null)", "{toString() { throw 1 }}", "''"]
)
def test_a_thrown_value_with_no_text_is_still_a_script_error(js, thrown):
    failure = js.fail(f"\nthrow {thrown}")
    assert (failure.code, failure.place.line) == ("script_error", 2)


def test_a_column_counts_utf16_units_on_a_long_line(js):
    assert js.fail(f"'{'é😀' * 5000}'; missing").place == Place("input", 1, 15005)


def test_a_long_message_is_cut(js):
    assert len(js.fail("throw Error('x'.repeat(1e6))").message) == 2000


def test_a_promise_that_never_settles_is_explained(js):
    assert "never settled" in js.fail("new Promise(() => {})").message


def test_the_check_runs_nothing(sandbox):
    assert sandbox.check(Program("v8", "for (;;);", "throw 1", "", "missing")) == Checked()


@pytest.mark.parametrize(
    ("scripts", "place"),
    [
        ({"library": "\nlet a = ;"}, Place("library", 2, 9)),
        ({"library": LIBRARY, "input": "1", "output": "\n a b"}, Place("output", 2, 4)),
        ({"library": "function open() {", "input": "}"}, Place("library", 1, 18)),
        ({"library": LIBRARY, "context": "if (a) {\n  b"}, Place("context", 2, 4)),
        ({"input": "return 1"}, Place("input", 1, 1)),
        ({"input": "1;\n/(/"}, Place("input", 2, 1)),
        ({"input": "function unused() {\n  const a; }"}, Place("input", 2, 9)),
        ({"library": "// Strict\n'use strict'", "input": "\nwith (a) {}"}, Place("input", 2, 1)),
    ],
)
def test_a_syntax_error_is_placed_at_upload(sandbox, scripts, place):
    failure = sandbox.check(Program("v8", **scripts))
    assert (failure.code, failure.place) == ("syntax_error", place)
    assert failure.message.startswith("SyntaxError: ")


@pytest.mark.parametrize("library", ["const luck = 1", "var luck", "function luck() {}"])
def test_a_name_declared_in_both_library_and_hook_is_explained(sandbox, library):
    failure = sandbox.check(Program("v8", library, output="\nlet luck = 2"))
    assert failure.place == Place("output", 2, 5)
    assert "'luck' is declared in both the library and the output hook" in failure.message


def test_a_name_declared_twice_in_a_hook_is_not_blamed_on_the_library(sandbox):
    assert "library" not in sandbox.check(Program("v8", LIBRARY, "let a; let a")).message


def test_a_syntax_error_that_was_never_checked_is_placed_too(js):
    failure = js.fail("\nlet a = ;", library=LIBRARY)
    assert (failure.code, failure.place) == ("syntax_error", Place("input", 2, 9))
