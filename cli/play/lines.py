"""Where the player's lines come from: a keyboard or a pipe."""

import io
import sys
from collections.abc import Iterable
from contextlib import suppress

from cli.terminal import out, plain, show


class Lines:
    def __init__(self, completions: Iterable[str]) -> None:
        sys.stdin = sys.stdin or io.StringIO()  # A closed one holds no moves.
        self.interactive = sys.stdin.isatty()
        self._completions = sorted(completions)
        if isinstance(sys.stdin, io.TextIOWrapper):
            encoding = None if self.interactive else "utf-8-sig"
            sys.stdin.reconfigure(encoding=encoding, errors="replace")
        if self.interactive:
            with suppress(ImportError):  # Without it there is no history, and no more.
                import readline

                readline.set_completer_delims(" ")
                readline.set_completer(self._complete)
                is_libedit = "libedit" in (readline.__doc__ or "")
                readline.parse_and_bind("bind ^I rl_complete" if is_libedit else "tab: complete")

    def read(self, prompt: str) -> str:
        """Raises EOFError at the end. A piped line is echoed, so that the output reads alike."""
        if self.interactive:
            return input(plain(prompt))
        line = input().rstrip("\r")
        show(prompt, line, style="dim", to=out)
        return line

    def _complete(self, start: str, index: int) -> str | None:
        found = [f"{word} " for word in self._completions if start and word.startswith(start)]
        return found[index] if index < len(found) else None
