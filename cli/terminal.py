"""What all commands share: two consoles, users' text kept as text, and errors as exit codes.

Every command imports this, so it imports nothing heavy.
"""

import io
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum

from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.text import Text

from game.refusals import Refusal
from sandbox.errors import SandboxError

out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True)

# Control characters but tab and line feed, marks that reorder text, and halves of emoji.
_UNPRINTABLE = re.compile("[\0-\b\v-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class ExitCode(IntEnum):
    FAILED = 1
    """A test or a turn failed."""
    BAD_INPUT = 2
    """An argument, a file or a setting cannot be used."""
    UNAVAILABLE = 3
    """The machine or the server is at fault."""


class Unavailable(Exception):
    """Something that the command needs is not there or does not answer. The message says what."""


def plain(text: str) -> str:
    """The text with all that a terminal would obey, or UTF-8 refuse, spelled out as an escape."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def styled(text: str, style: str = "") -> Text:
    """Anyone's text, safe to print or to put in a table."""
    return Text(plain(text), style)


def show(*parts: str | Text, style: str = "", to: Console = out) -> None:
    """Print one line or paragraph. It is wrapped in a terminal, and left whole in a pipe."""
    pieces = (styled(part) if isinstance(part, str) else part for part in parts)
    draw(Text.assemble(*pieces, style=style), to=to)


def draw(renderable: RenderableType, to: Console = out) -> None:
    to.print(renderable, soft_wrap=isinstance(renderable, Text) and not to.is_terminal)


def warn(message: str, to: Console = err) -> None:
    show(styled("warning: ", "bold yellow"), message, to=to)


def complain(message: str, to: Console = err) -> None:
    show(styled("error: ", "bold red"), message, to=to)


def show_refusal(refusal: Refusal, to: Console = err) -> None:
    complain(refusal.message, to)
    match refusal.details:
        case {"source_line": str(source), "line": int(line), "column": int(column)}:
            show_source(source, line, column, to)


def show_source(source: str, line: int, column: int, to: Console) -> None:
    """A line of a script, with a mark under the column."""
    from game.revision import SOURCE_LINE_WIDTH

    if len(source) == SOURCE_LINE_WIDTH or column > len(source) + 1:  # It is part of a long line.
        column = min(column, SOURCE_LINE_WIDTH // 2)
    source, margin = source.replace("\t", " "), f"  {line} | "
    indent = len(margin) + cell_len(plain(source[: max(column - 1, 0)]))
    show(styled(margin, "dim"), source, to=to)
    if indent < to.width or not to.is_terminal:
        show(" " * indent + "^", style="bold red", to=to)


def tolerate_any_text() -> None:
    """A console that is not UTF-8 shows an escape for what it lacks."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


@contextmanager
def reported_errors() -> Iterator[None]:
    """End with one line and an exit code on any fault that is not a bug."""
    try:
        yield
    except Refusal as refusal:
        show_refusal(refusal)
        sys.exit(ExitCode.BAD_INPUT)
    except (SandboxError, Unavailable) as error:
        complain(str(error))
        sys.exit(ExitCode.UNAVAILABLE)
    except ValueError as error:
        if (fault := _bad_setting(error)) is None:
            raise
        complain(fault)
        sys.exit(ExitCode.BAD_INPUT)


def _bad_setting(error: ValueError) -> str | None:
    """Names the variable but not its value, which may be a secret."""
    from pydantic import ValidationError
    from pydantic_settings import SettingsError

    if isinstance(error, SettingsError):
        return f"A TALEHOST_ setting cannot be read: {error}."
    if not (isinstance(error, ValidationError) and error.title.endswith("Settings")):
        return None
    first = error.errors()[0]
    name = f"TALEHOST_{first['loc'][0]}".upper() if first["loc"] else "The settings"
    return f"{name}: {first['msg'].removeprefix('Value error, ').rstrip('.')}."
