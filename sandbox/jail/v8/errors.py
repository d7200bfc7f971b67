"""Reads mini-racer's report of an uncaught error, which looks like this:

FILE:LINE: Uncaught TypeError: the message
the source line
      ^^^^

TypeError: the message
    at modifier (FILE:LINE:COLUMN)
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sandbox.calls import Failed, FailureCode, Place
from sandbox.jail.javascript.source import JoinedSource

_NAME = "//# sourceURL=script"

_HEAD = re.compile(r"(\S+):(\d+): (?:Uncaught )?")
_SOURCE_LINE = re.compile(r"\n[^\n]*\n( *)\^*\n(?=\n|$)")
_FRAME = re.compile(r"^    at (?:(?!eval at )([^\n]*?) \()?script:(\d+):(\d+)\)?$", re.MULTILINE)


def named(source: str, first_statement: str = "") -> str:
    """Puts the source on line 2 of a file called "script".

    The name is given first, since a syntax error stops the parser, and last, since the last wins.
    """
    return f"{first_statement}{_NAME}\n{source}\n{_NAME}"


class Report(NamedTuple):
    message: str
    line: int
    """0 unless the error arose in the script's own source."""
    column: int
    stack: str


def read_report(text: str) -> Report:
    head = _HEAD.match(text)
    quoted = head and _SOURCE_LINE.search(text, head.end())
    if not (head and quoted):
        return Report(text.strip(), 0, 0, "")
    line = int(head[2]) - 1 if head[1] == "script" else 0
    return Report(text[head.end() : quoted.start()], line, len(quoted[1]) + 1, text[quoted.end() :])


def is_out_of_memory(text: str) -> bool:
    """Typed arrays live outside the heap, so it is the kernel that refuses them."""
    return read_report(text).message == "RangeError: Array buffer allocation failed"


def script_error(text: str, source: JoinedSource, logs: tuple[str, ...]) -> Failed:
    report = read_report(text)
    frames = list(_frames(report.stack, source))
    place = frames[0][1] if frames else source.place(report.line, report.column)
    stack = "\n".join(f"at {name} ({p.script}:{p.line}:{p.column})" for name, p in frames)
    unparsed = not frames and report.line and report.message.startswith("SyntaxError")
    code: FailureCode = "syntax_error" if unparsed else "script_error"
    return Failed(code, report.message, place, stack or None, logs)


def innermost_place(stack: str, source: JoinedSource) -> Place | None:
    return next((place for _, place in _frames(stack, source)), None)


def _frames(stack: str, source: JoinedSource) -> Iterator[tuple[str, Place]]:
    for name, line, column in _FRAME.findall(stack):
        if place := source.place(int(line) - 1, int(column)):
            yield {"eval": "<top level>", "": "<anonymous>"}.get(name, name), place
