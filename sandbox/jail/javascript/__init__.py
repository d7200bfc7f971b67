"""The script API in ES5, and what else the two JavaScript engines share."""

from importlib.resources import files


def read_scripts(package: str, *names: str) -> str:
    return "\n".join((files(package) / name).read_text(encoding="utf-8") for name in names)


API = read_scripts(__name__, "chance.js", "logs.js", "entries.js", "api.js")
"""Declares `installApi`, described in api.js. Put it in a function, to keep its names private."""
