"""The js2py engine: it gives what V8 gives, or says to use V8."""

import json
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from sandbox.calls import Checked, Completed, Failed, Program
from sandbox.settings import SandboxSettings
from sandbox.supervisor import Sandbox
from tests.sandbox.hooks import call

HERE = Path(__file__).parent


def upload(sandbox, source, library="", engine="js2py"):
    program = Program(engine, library, source)
    checked = sandbox.check(program)
    assert isinstance(checked, Checked), checked
    return replace(program, compiled=checked.compiled)


def run(sandbox, program, expect=Completed, **fields):
    outcome = sandbox.run(replace(call("", **fields), program=program))
    assert isinstance(outcome, expect), outcome
    return outcome


def test_modern_javascript_gives_what_v8_gives(sandbox):
    source = (HERE / "js2py_idioms.js").read_text(encoding="utf-8")
    v8, js2py = (
        run(sandbox, upload(sandbox, source, engine=engine), state={}, seed=3, time=1e9).state
        for engine in ("v8", "js2py")
    )
    assert "threw" not in v8
    assert json.loads(js2py) == json.loads(v8)
    assert js2py == v8


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("function modifier(text) { return text + ++calls }\nvoid 0", "hello1"),
        ("const modifier = () => { state.n = ++calls }\nmodifier(text)", "hello"),
        ("let text = 'mine'; if (calls) 'no'; else text + later() // End", "mine!"),
        (
            "undeclared = '?'; globalThis.undeclared + globalThis.calls + typeof globalThis.k",
            "?0undefined",
        ),
    ],
)
def test_the_library_and_the_hook_run_as_one_sloppy_script(sandbox, source, text):
    library = "var calls = 0; const k = hoisted()"
    hook = f"function hoisted() {{}} function later() {{ return '!' }}\n{source}"
    outcome = run(sandbox, upload(sandbox, hook, library))
    assert outcome.text == text
    assert json.loads(outcome.state).get("n", 1) == 1


def test_an_error_points_past_lowered_code_at_the_author_s_line(sandbox):
    source = """class Bag {
      static open({items: [first] = []} = {}) {
        for (const it of [1]) {
          const read = () => it;
          return `${read()} ${first.name}`;
        }
      }
    }
    Bag.open()"""
    failure = run(sandbox, upload(sandbox, source), Failed)
    assert failure.message.startswith("TypeError")
    assert (failure.place.script, failure.place.line) == ("input", 5)
    assert failure.stack.endswith("at <top level> (input:9:5)")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("with (state) {}", "`with` is not supported"),
        ("state.n = 1n", "Unexpected token"),
        (r"/\p{Emoji}/u", r"\p{Emoji} is not supported"),
        ("for (;;) " * 25 + ";", "too many statically nested blocks"),
    ],
)
def test_what_cannot_be_translated_is_refused_at_upload_and_points_to_v8(sandbox, line, words):
    program = Program("js2py", output=f"let a\n\n{line}")
    failure = sandbox.check(program)
    assert (failure.code, failure.place.script, failure.place.line) == ("syntax_error", "output", 3)
    assert words in failure.message
    assert "`v8`" in failure.message
    assert sandbox.check(replace(program, engine="v8")) == Checked()


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("//" + "x" * 250_000, "250,002 characters; the js2py engine's limit is 250,000"),
        (" else ".join(["if (text) {}"] * 400), "nest too deeply"),
    ],
    ids=["long", "deep"],
)
def test_too_much_for_js2py_points_to_v8(sandbox, source, words):
    message = sandbox.check(Program("js2py", input=source)).message
    assert words in message
    assert "`v8`" in message


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("const shared = 2", "declared in both the library and the input hook"),
        ("break", "break"),
        ("a = /(/", "Invalid regular expression"),
        ("import os from 'os'", "SyntaxError"),
        ("pyimport os", "SyntaxError"),
    ],
)
def test_what_is_not_a_script_is_refused_with_its_line(sandbox, line, words):
    failure = sandbox.check(Program("js2py", "let shared", f"text\n{line}"))
    assert (failure.code, failure.place.script, failure.place.line) == ("syntax_error", "input", 2)
    assert words in failure.message


def test_a_feature_missing_at_run_time_points_to_v8(sandbox):
    features = ["new Proxy({}, {})", "'a'.isWellFormed()", "new Date().toLocaleString('de')"]
    program = upload(sandbox, f"[{','.join(f'() => {it}' for it in features)}][text]()")
    for index in range(len(features)):
        assert "`v8`" in run(sandbox, program, Failed, text=str(index)).message


def test_no_python_object_reaches_a_script(sandbox):
    """The first line is the way in of CVE-2024-28397."""
    source = """[
      typeof Object.getOwnPropertyNames({}).__getattribute__,
      typeof require,
      (() => { try { eval("pyimport os") } catch (error) { return error.name } })(),
    ].join()"""
    assert run(sandbox, upload(sandbox, source)).text == "undefined,undefined,SyntaxError"


def test_a_stored_translation_of_version_1_runs(sandbox):
    """With no source to fall back on. The file must never be written again."""
    stored = (HERE / "js2py_version_1.json").read_text(encoding="utf-8")
    assert json.loads(stored)["version"] == 1
    outcome = run(sandbox, Program("js2py", input="0", compiled=stored), text="roll 2d6")
    assert (outcome.text, outcome.state) == ("2 of 6: no dice", '{"memory":{},"rolls":1}')


@pytest.mark.parametrize("stored", ["", "{", '{"version":999,"scripts":{"input":"?"}}'])
def test_a_stored_form_that_is_not_known_gives_way_to_the_source(sandbox, stored):
    assert run(sandbox, Program("js2py", input="`${text}!`", compiled=stored)).text == "hello!"


def test_where_js2py_does_not_load_the_refusal_names_the_cause(tmp_path, monkeypatch):
    for package in ("js2py", "js2py_"):
        (tmp_path / f"{package}.py").write_text("raise RuntimeError('unknown bytecode')")
    monkeypatch.syspath_prepend(tmp_path)
    with Sandbox(SandboxSettings()) as sandbox:
        failure = sandbox.check(Program("js2py", input="text"))
    assert failure.code == "engine_unavailable"
    for words in ("unknown bytecode", "Python {}.{}".format(*sys.version_info), "`v8`"):
        assert words in failure.message
