"""The names that the starters declare for editors."""

import re

from cli.starter import STARTERS

_FILES = {
    "javascript": ("talehost.d.ts", r"^declare (?:var|function) (\w+)"),
    "python": ("__builtins__.pyi", r"^(?:def )?([a-z]\w+)[:(]"),
}


def declared_names(language):
    name, declaration = _FILES[language]
    return set(re.findall(declaration, (STARTERS / language / name).read_text(), re.MULTILINE))
