"""The library and a hook as one source, and the way back to each script's own lines."""

import re

from sandbox.calls import Hook, Place

LINE_BREAK = re.compile("\r\n|[\n\r\u2028\u2029]")

_COMMENT_STRING_OR_CALL = re.compile(
    r"""
      //[^\n]* | /\*.*?\*/ | \\.
    | "(?:\\.|[^"\\\n])*+" | '(?:\\.|[^'\\\n])*+' | `(?:\\.|[^`\\])*+`
    | (?P<call> (?<![\w$.]) modifier \s* (?:\.(?:call|apply)\s*)? \( (?![^()]*\)\s*\{) )
    """,
    re.VERBOSE | re.DOTALL,
)


def calls_modifier(hook_source: str) -> bool:
    """Whether the hook has a call of `modifier`, so that the host must not make another."""
    return any(match["call"] for match in _COMMENT_STRING_OR_CALL.finditer(hook_source))


def count_lines(source: str) -> int:
    """How many lines it takes up when a newline is put after it."""
    source += "\n"
    return sum(map(source.count, "\n\r\u2028\u2029")) - source.count("\r\n")


class JoinedSource:
    def __init__(self, library: str, hook: Hook = "input", hook_source: str = "") -> None:
        self._hook = hook
        self.lines = LINE_BREAK.split(library + "\n")[:-1]
        self._library_lines = len(self.lines)
        self.lines += LINE_BREAK.split(hook_source) if hook_source else []

    def place(self, line: int, column: int) -> Place | None:
        """None for a position outside both scripts, in what the host added."""
        if not 1 <= line <= len(self.lines):
            return None
        if line <= self._library_lines:
            return Place("library", line, max(column, 1))
        return Place(self._hook, line - self._library_lines, max(column, 1))
