"""Runs the examples in the authors' pages.

A block with a title is saved as that file. In a console block, each `$` line is run, the `>` lines
that are not the story's are typed, and the rest must be printed, with `...` for anything.
"""

import doctest
import re
import shlex
from pathlib import Path

import pytest

from cli.play.commands import COMMANDS
from cli.playthroughs.format import Expectations, Step
from cli.playthroughs.matching import CHECKS
from formats import samples
from tests.cli.declarations import declared_names

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


@pytest.mark.parametrize("page", ["tutorial.md", "scripting.md", "testing.md", "player-options.md"])
def test_the_examples_print_what_the_page_shows(talehost, page):
    commands_run = 0
    for language, title, body in BLOCK.findall((DOCS / page).read_text()):
        if title:
            Path(title).parent.mkdir(parents=True, exist_ok=True)
            Path(title).write_text(body)
        for example in f"\n{body}".split("\n$ ")[1:] if language == "console" else ():
            command, _, shown = example.partition("\n")
            typed = "".join(re.findall(r"^> (?!You )(.*\n)", shown, re.MULTILINE))
            ran = talehost(*shlex.split(command)[1:], stdin=typed.encode())
            assert doctest.OutputChecker().check_output(shown, ran.out, LOOSELY), ran.out + ran.err
            commands_run += 1
    assert commands_run


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("testing.md", [*COMMANDS, *CHECKS, *Expectations.model_fields, *Step.model_fields]),
        ("scripting.md", [*declared_names("javascript"), *samples()]),
    ],
    ids=["testing.md", "scripting.md"],
)
def test_the_reference_leaves_nothing_out(page, names):
    text = (DOCS / page).read_text()
    assert [it for it in names if not re.search(rf"`{re.escape(it.rstrip('_'))}\b", text)] == []


@pytest.mark.parametrize(
    ("refusal", "status"),
    [("Conflict", 409), ("Outdated", 412), ("Busy", 429), ("Unavailable", 503)],
)
def test_each_error_code_is_listed_under_its_status(refusal, status):
    files = {
        it for name in ("api", "lifecycle", "store", "game") for it in (ROOT / name).rglob("*.py")
    }
    # Chat clients get errors in OpenAI's format, and backups are not made over HTTP.
    files -= {*ROOT.glob("api/chat/*.py"), *ROOT.glob("lifecycle/backup/*.py")}
    raised = {
        code for it in files for code in re.findall(rf'\b{refusal}\(\s*"(\w+)"', it.read_text())
    }
    [row] = re.findall(rf"^\| {status}\b.*", (DOCS / "http-api.md").read_text(), re.MULTILINE)
    assert raised
    assert raised <= set(re.findall(r"`(\w+)`", row))
