"""What every engine promises. Each test gives its hook once in JavaScript and once in Python."""

import json
import textwrap
from dataclasses import replace

import pytest

from sandbox.calls import Checked, Completed, Failed, ModCall, Program
from sandbox.engines import ENGINES
from tests.sandbox.hooks import call

KEEP = {"id": "1", "keys": "keep", "entry": "Old.", "type": "place", "title": "Keep", "x": [1]}
MOAT = {"id": "2", "keys": "moat", "entry": "Wet.", "type": "place", "title": "Moat"}
AWKWARD = "\ufeff é\u2028\x00\\\"'\n\r\t😀 \ud83d half \ude00\u200b " * 40


class Engine:
    def __init__(self, sandbox, name):
        self.sandbox, self.name = sandbox, name

    def program(self, js, py=None, *, library=("", ""), hook="input"):
        """`js` and `py` are the body of `modifier`, which starts on line 2."""
        if self.name == "python":
            source = f"def modifier(text):\n{textwrap.indent(py or js, '  ')}"
        else:
            source = f"const modifier = (text) => {{\n  {js}\n}}\nmodifier(text)"
        return Program(self.name, library[self.name == "python"], **{hook: source})

    def upload(self, js, py=None, *, library=("", ""), hook="input"):
        """Gives a function that runs the hook."""
        program = self.program(js, py, library=library, hook=hook)
        checked = self.sandbox.check(program)
        assert isinstance(checked, Checked), checked
        program = replace(program, compiled=checked.compiled)

        def run(expect=Completed, **fields):
            outcome = self.sandbox.run(replace(call("", hook=hook, **fields), program=program))
            assert isinstance(outcome, expect), outcome
            return outcome

        return run


@pytest.fixture(params=ENGINES)
def engine(request, sandbox):
    return Engine(sandbox, request.param)


def cards(outcome):
    return [json.loads(entry) for entry in outcome.entries]


def test_results(engine):
    run = engine.upload("return info.result", 'return info.get("result")')
    for info, text, stop in [
        ({"result": " new "}, " new ", False),
        ({"result": ""}, "", False),
        ({"result": {"text": "new"}}, "new", False),
        ({"result": {"text": None}}, None, False),
        ({"result": {"text": "new", "stop": True}}, "new", True),
        ({"result": {"stop": True}}, "hello", True),
        ({}, "hello", False),
    ]:
        outcome = run(info=info)
        assert (outcome.text, outcome.stop) == (text, stop), info
    for result, words in [({"text": 5}, ("number", "int")), (["a"], ("array", "list"))]:
        failure = run(Failed, info={"result": result})
        assert failure.code == "script_error"
        assert words[engine.name == "python"] in failure.message


@pytest.mark.parametrize("hook", ["input", "context", "output"])
def test_the_library_runs_first_and_anew_and_modifier_runs_once(engine, hook):
    run = engine.upload(
        "seen.push(text); state.seen = seen",
        'seen.append(text)\nstate["seen"] = seen',
        library=("const seen = ['library']", "seen = ['library']"),
        hook=hook,
    )
    for text in "ab":
        outcome = run(text=text, adventure_id="same", state={})
        assert json.loads(outcome.state) == {"seen": ["library", text]}


def test_the_call_is_in_the_globals(engine):
    names = "[text, stop, memory, history, info, quests]"
    run = engine.upload(f"state.saw = {names}", f'state["saw"] = {names}')
    outcome = run(memory="Ann", history=[{"text": "Go.", "type": "do"}], info={"actionCount": 3})
    history = [{"text": "Go.", "type": "do", "rawText": "Go."}]
    assert json.loads(outcome.state) == {
        "memory": {},
        "saw": ["hello", False, "Ann", history, {"actionCount": 3}, []],
    }


def test_state_and_quests_are_saved_as_json_with_their_keys_in_order(engine):
    run = engine.upload(
        "state.z++; state.a = {f() {}, list: [NaN, 0.5, () => 1]}; quests.push({quest: 'Go'})",
        'state["z"] += 1\n'
        'state["a"] = {"f": len, "list": (float("nan"), 0.5, len)}\n'
        'quests.append({"quest": "Go"})',
    )
    outcome = run(state={"z": 1, "m": None})
    assert outcome.state == '{"z":2,"m":null,"a":{"list":[null,0.5,null]}}'
    assert outcome.quests == '[{"quest":"Go"}]'


def test_what_is_unchanged_comes_back_as_it_was_given(engine):
    given = {
        "state": '{ "a": 1.0, "\\u00e9": 1e3 }',
        "quests": "[ ]",
        "entries": ('{ "id": "1" }',),
    }
    outcome = engine.upload("return text")(**given)
    assert {name: getattr(outcome, name) for name in given} == given


def test_a_cycle_in_state_is_named(engine):
    failure = engine.upload("state.me = state", 'state["me"] = state')(Failed)
    assert failure.code == "script_error"
    assert "state" in failure.message
    assert "circular" in failure.message


def test_any_string_survives_every_way_in_and_out(engine):
    run = engine.upload(
        "state.b = state.a; addWorldEntry(memory, storyCards[0].entry); "
        "log(text); return text + '!'",
        'state["b"] = state["a"]\naddWorldEntry(memory, storyCards[0]["entry"])\n'
        'log(text)\nreturn text + "!"',
    )
    outcome = run(text=AWKWARD, memory=AWKWARD, state={"a": AWKWARD}, entries=[{"entry": AWKWARD}])
    added = cards(outcome)[1]
    assert outcome.text == AWKWARD + "!"
    assert json.loads(outcome.state)["b"] == added["keys"] == added["entry"] == AWKWARD
    assert outcome.logs == (AWKWARD,)


def test_entries_are_added_with_ids_and_defaults(engine):
    calls = "[addStoryCard('a', 'A'), addWorldEntry(['b', 'c'], 'B', 1 > 0), addStoryCard(%s)]"
    full = "'d', 'D', 'item', 'Title', 'Notes', {'returnCard': 1}"
    outcome = engine.upload(f"state['got'] = {calls % full}")(entries=[KEEP], next_entry_id=7)
    plain = {"type": "Custom", "description": ""}
    added = [
        {"id": "7", "keys": "a", "entry": "A", "title": "a", **plain},
        {"id": "8", "keys": "b,c", "entry": "B", "title": "b,c", **plain},
        {"id": "9", "keys": "d", "entry": "D", "title": "Title"}
        | {"type": "item", "description": "Notes"},
    ]
    assert cards(outcome) == [KEEP, *added]
    assert json.loads(outcome.state)["got"] == [2, 2, added[2]]
    assert outcome.next_entry_id == 10


def test_entries_are_updated_and_removed_at_once(engine):
    run = engine.upload(
        "removeStoryCard(0); removeWorldEntry(0); updateWorldEntry(0, 'k', 'New.');"
        "updateStoryCard(1, 'm', 'Dry.', 'ditch'); return worldInfo[1]['entry']"
    )
    outcome = run(entries=[{"id": "8"}, {"id": "9"}, KEEP, MOAT])
    assert outcome.text == "Dry."
    assert cards(outcome) == [
        KEEP | {"keys": "k", "entry": "New."},
        MOAT | {"keys": "m", "entry": "Dry.", "type": "ditch"},
    ]
    for entries in ([], [KEEP], [KEEP] * 2, [KEEP] * 3):  # Each call in turn finds no entry.
        assert "no world entry at index" in run(Failed, entries=entries).message


def test_the_entries_are_one_live_list_whose_direct_changes_are_kept(engine):
    run = engine.upload("storyCards.reverse(); worldInfo[1]['x'][0] = 2; worldEntries[0]['y'] = 3")
    assert cards(run(entries=[KEEP, MOAT])) == [MOAT | {"y": 3}, KEEP | {"x": [2]}]


def test_every_console_writes_to_the_log(engine):
    writers = ["log", "sandboxConsole.log"]
    writers += [f"console.{level}" for level in ("log", "info", "warn", "error", "debug")]
    run = engine.upload("; ".join(f"{writer}('{writer}', 1)" for writer in writers))
    assert run().logs == tuple(f"{writer} 1" for writer in writers)


def test_mod_calls_keep_their_order_arguments_and_place(engine):
    names = ["registerEvent", "setContext", "setContextNPC", "registerAction", "registerActionNPC"]
    outcome = engine.upload("\n".join(f"mod.{name}(text, 60, ['a'])" for name in names))()
    assert [replace(it, place=(it.place.script, it.place.line)) for it in outcome.mod_calls] == [
        ModCall(name, '["hello",60,["a"]]', ("input", line)) for line, name in enumerate(names, 2)
    ]


def test_random_numbers_follow_from_the_seed(engine):
    run = engine.upload("return `${Math.random()}`", "import random\nreturn str(random.random())")
    first, again, other = (float(run(seed=seed).text) for seed in (1, 1, 2))
    assert 0 <= first == again < 1
    assert other != first


def test_an_error_has_its_own_lines_and_keeps_the_log(engine):
    library = (
        "// Fails.\nconst fail = () => {\n  throw new TypeError('no gold')\n}",
        "# Fails.\ndef fail():\n  raise TypeError('no gold')",
    )
    failure = engine.upload("log('before')\nfail()", library=library, hook="output")(Failed)
    assert (failure.code, failure.message) == ("script_error", "TypeError: no gold")
    assert (failure.place.script, failure.place.line) == ("library", 3)
    assert failure.logs == ("before",)
    frames = failure.stack.splitlines()
    assert frames[0].startswith("at fail (library:3:")
    assert frames[1].startswith("at modifier (output:3:")
    assert all("(output:" in frame for frame in frames[2:])


def test_a_syntax_error_is_refused_at_upload_with_its_place(engine):
    for program, place in [
        (engine.program("a = 1\n  b = * 2", "a = 1\nb = * 2 +", hook="context"), ("context", 3)),
        (engine.program("a = 1", library=("\n\n\n)", "\n\n\n)")), ("library", 4)),
    ]:
        failure = engine.sandbox.check(program)
        assert failure.code == "syntax_error"
        assert (failure.place.script, failure.place.line) == place


def test_the_check_runs_nothing(engine):
    program = engine.program("return text", library=("throw 1", "raise ValueError"))
    assert isinstance(engine.sandbox.check(program), Checked)


def test_files_may_have_a_byte_order_mark_and_crlf(engine):
    library = ("\ufeffvar a = 1\r\n\r\nmissing()\r\n", "\ufeffa = 1\r\n\r\nmissing()\r\n")
    failure = engine.upload("return text", library=library)(Failed)
    assert (failure.place.script, failure.place.line, failure.place.column) == ("library", 3, 1)


def test_a_patched_library_does_not_reach_the_next_hook(engine):
    run = engine.upload(
        "const was = `${log.mark} ${[].mark}`; log.mark = Array.prototype.mark = 1; return was",
        "was = str(getattr(console, 'mark', None))\nconsole.mark = 1\nreturn was",
    )
    assert run(adventure_id="same").text == run(adventure_id="same").text


def test_what_a_hook_leaves_has_limits(engine):
    run = engine.upload(
        "state.a = 'x'.repeat(info.size); for (let i = 0; i < info.calls; i++) mod.registerEvent()",
        "state['a'] = 'x' * info['size']\nfor _ in range(info['calls']): mod.registerEvent()",
    )
    assert len(run(info={"size": 0, "calls": 100}).mod_calls) == 100
    for info, setting in [
        ({"size": 3_000_000, "calls": 0}, "max_state_bytes"),
        ({"size": 0, "calls": 101}, "max_mod_calls"),
    ]:
        failure = run(Failed, info=info)
        assert failure.code == "size_limit"
        assert setting in failure.message
