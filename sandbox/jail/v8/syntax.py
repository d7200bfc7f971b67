"""Finds syntax errors without running a script."""

import re

from sandbox.calls import HOOKS, Checked, Failed, Hook, Program
from sandbox.jail.javascript.source import JoinedSource
from sandbox.jail.v8.errors import Report, named, read_report
from sandbox.jail.v8.isolate import Isolate, Uncaught
from sandbox.limits import Limits
from sandbox.wire import to_json

_REDECLARED = re.compile(r"SyntaxError: Identifier '(.+)' has already been declared")


def check_syntax(program: Program, limits: Limits) -> Checked | Failed:
    isolate = Isolate(limits.hook_heap_bytes)
    if report := _parse(isolate, program.library):
        return _failure(report, JoinedSource(program.library))
    for hook in HOOKS:
        if program.source(hook).strip() and (failure := _check_hook(isolate, program, hook)):
            return failure
    return Checked()


def _check_hook(isolate: Isolate, program: Program, hook: Hook) -> Failed | None:
    source = program.source(hook)
    report = _parse(isolate, f"{program.library}\n{source}")
    if report is None:
        return None
    if (name := _REDECLARED.fullmatch(report.message)) and not _parse(isolate, source):
        message = (
            f"SyntaxError: '{name[1]}' is declared in both the library and the {hook} hook. "
            "They run as one script, so rename or remove one of the two."
        )
        report = report._replace(message=message)
    return _failure(report, JoinedSource(program.library, hook, source))


def _parse(isolate: Isolate, source: str) -> Report | None:
    """V8 parses the whole source before it runs the first statement, which here is a throw."""
    report = _evaluate(isolate, named(source, prefix="throw 0;"))
    if report is None and "use strict" in source:  # A directive counts only where it is first.
        return _evaluate(isolate, named(source, prefix="throw 0; () => {") + "\n}")
    return report


def _evaluate(isolate: Isolate, code: str) -> Report | None:
    isolate.post_script(f"(0, eval)({to_json(code)})")
    try:
        isolate.next_value()
    except Uncaught as error:
        report = read_report(str(error))
        if report.message != "0":
            return report
    return None


def _failure(report: Report, source: JoinedSource) -> Failed:
    place = source.place(report.line, report.column)
    if report.line > len(source.lines):  # The source ended too soon.
        place = source.place(len(source.lines), len(source.lines[-1]) + 1)
    return Failed("syntax_error", report.message, place)
