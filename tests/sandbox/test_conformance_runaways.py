"""A script that runs away on python or js2py fails its own hook, and leaves no process behind."""

from dataclasses import replace
from pathlib import Path

import pytest

from sandbox.calls import Failed, Program
from sandbox.limits import MB
from sandbox.settings import SandboxSettings
from sandbox.supervisor import Sandbox
from tests.harness.client import eventually
from tests.sandbox.hooks import call
from tests.sandbox.processes import descendants

TIMEOUT = ("timeout", "0.25 s of CPU")
MEMORY = ("memory_limit", "8 MB")

PYTHON = {
    "loop": ("while True: pass", *TIMEOUT),
    "loop that catches": ("while True:\n try:\n  while True: pass\n except: pass", *TIMEOUT),
    "regular expression": ("import re; re.match(r'(a+)+$', 'a' * 80 + '!')", *TIMEOUT),
    "slow integer": ("9 ** 9 ** 9", *TIMEOUT),
    "logging": ("while True: print('x' * 1000)", *TIMEOUT),
    "items of state": (
        "class Slow(dict):\n def items(self):\n  while True: pass\nstate['a'] = Slow(b=1)",
        *TIMEOUT,
    ),
    "text of an error": (
        "class Slow(Exception):\n def __str__(self):\n  while True: pass\nraise Slow",
        *TIMEOUT,
    ),
    "list": ("[0] * 10**9", *MEMORY),
    "many strings": ("kept = []\nwhile True: kept.append(text * 10**5)", *MEMORY),
    "string": ("text * 10**9", *MEMORY),
    "integer": ("1 << 10**10", *MEMORY),
    "recursion": ("def down(): down()\ndown()", "script_error", "RecursionError"),
    "deep state": (
        "for _ in range(50_000): state['a'] = [state.get('a')]",
        "script_error",
        "RecursionError",
    ),
    "result that throws": (
        "class Bad(dict):\n def get(self, *_): raise KeyError('from get')\nreturn Bad()",
        "script_error",
        "from get",
    ),
    "exit": ("raise SystemExit(3)", "script_error", "SystemExit: 3"),
}
JS2PY = {
    "loop": ("for (;;);", "timeout", "0.25 s of CPU time. js2py is slow"),
    "loop that catches": ("for (;;) try { for (;;); } catch {} finally { continue }", *TIMEOUT),
    "regular expression": ("/^(a|aa)+\\1$/.test('a'.repeat(80) + '!')", *TIMEOUT),
    "logging": ("for (;;) log('x'.repeat(1000))", *TIMEOUT),
    "getter in the result": ("return {get text() { for (;;); }}", *TIMEOUT),
    "toJSON in an entry": ("storyCards.push({toJSON() { for (;;); }})", *TIMEOUT),
    "array": ("new Array(1e9).fill(0)", *TIMEOUT),
    "many strings": ("for (const kept = []; ; ) kept.push('x'.repeat(1e6))", *MEMORY),
    "string": ("for (let s = 'x'; ; ) s += s", *MEMORY),
    "recursion": ("(function down() { down() })()", "script_error", "Maximum call stack size"),
    "recursive getter": ("state = {get a() { return this.a }}", "script_error", "Maximum call"),
    "toJSON that throws": ("state.toJSON = () => { throw 'no' }", "script_error", "Uncaught no"),
    "promise chain": ("(async function again() { await again() })()", "script_error", "`v8`"),
}


def python_program():
    functions = (
        f"def run{number}():\n " + source.replace("\n", "\n ") + "\n"
        for number, (source, _, _) in enumerate(PYTHON.values())
    )
    table = ", ".join(f"{name!r}: run{number}" for number, name in enumerate(PYTHON))
    hook = f"def modifier(name): return {{{table}, 'well': lambda: 'yes'}}[name]()"
    return Program("python", "".join(functions), hook)


def js2py_program():
    table = "".join(f"{name!r}() {{ {source} }},\n" for name, (source, _, _) in JS2PY.items())
    return Program("js2py", input=f"({{{table} well: () => 'yes'}})[text]()")


def children():
    return set(map(int, Path("/proc/thread-self/children").read_text().split()))


@pytest.fixture(scope="module")
def run():
    """Each engine has one program, whose text names what to do."""
    settings = SandboxSettings(
        hook_cpu_seconds=0.25, hook_heap_bytes=8 * MB, max_entries_bytes=MB, max_state_bytes=MB
    )
    others = children()
    with Sandbox(settings) as sandbox:
        programs = {
            program.engine: replace(program, compiled=sandbox.check(program).compiled)
            for program in (python_program(), js2py_program())
        }

        def run(engine, name):
            outcome = sandbox.run(replace(call("", text=name), program=programs[engine]))
            # All that stays is each engine's fork server, and its spare jail.
            eventually(lambda: max(len(descendants(it)) for it in children() - others) <= 1)
            return outcome

        for engine in programs:
            run(engine, "well")
        yield run


CASES = {"python": PYTHON, "js2py": JS2PY}


@pytest.mark.parametrize(("engine", "name"), [(it, name) for it in CASES for name in CASES[it]])
def test_a_runaway_fails_alone(run, engine, name):
    _, code, words = CASES[engine][name]
    failure = run(engine, name)
    assert isinstance(failure, Failed), failure
    assert (failure.code, words in failure.message) == (code, True), failure
    assert run(engine, "well").text == "yes"
