"""The stored form of a program: each script as the Python text that js2py made of it.

Revisions keep this for ever. It is JSON, and the text is the same on every Python. A release that
changes what the text may rely on must take a new VERSION.
"""

import json
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from sandbox.calls import Script

VERSION = 1


class Origin(NamedTuple):
    """Where the Python from `python_line` on came from. `line` is 0 if no author wrote it."""

    python_line: int
    line: int
    column: int
    function: str


@dataclass(frozen=True)
class Translation:
    python: str
    hoisted_lines: int
    """The first lines only declare variables and functions. They run before either script."""
    origins: list[Origin]
    lexical_names: list[str]
    """Declared at the top level by let, const or class, so they are not on the global object."""

    @property
    def hoisted(self) -> str:
        return "\n".join(self.python.split("\n")[: self.hoisted_lines])

    @property
    def body(self) -> str:
        """Each line keeps its number."""
        return "\n" * self.hoisted_lines + self.python.split("\n", self.hoisted_lines)[-1]

    def origin(self, python_line: int) -> Origin:
        index = bisect_right(self.origins, python_line, key=lambda origin: origin[0])
        return Origin(*self.origins[max(index - 1, 0)])


def write(scripts: Mapping[Script, Translation]) -> str:
    stored = {"version": VERSION, "scripts": scripts}
    return json.dumps(stored, separators=(",", ":"), default=vars)


def read(compiled: str) -> dict[Script, Translation] | None:
    """None if the program was never checked, or its form is not one that this release knows."""
    try:
        match json.loads(compiled):
            case {"version": version, "scripts": dict(scripts)} if version == VERSION:
                return {script: Translation(**fields) for script, fields in scripts.items()}
    except (ValueError, TypeError):
        pass
    return None
