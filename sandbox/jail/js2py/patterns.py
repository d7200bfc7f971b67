"""Turns a JavaScript regular expression into one for the `regex` package."""

import functools
import re

import regex

from sandbox.jail.js2py.library import code_units

SPACE = r"\t-\r \xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff"
_NEWLINE = r"\n\r\u2028\u2029"
_ESCAPE = r"\\(?:[upP]\{[\w=]+\}|u[\da-fA-F]{4}|x[\da-fA-F]{2}|c[a-zA-Z]|k<\w+>|\d+|.)"
_CLASS = r"\[(?:\\.|[^\]\\])*\]"
_TOKEN = re.compile(rf"{_ESCAPE}|{_CLASS}|\{{\d+,?\d*\}}|[\ud800-\udbff][\udc00-\udfff]|.", re.S)
_CLASS_TOKEN = re.compile(rf"-?\\[dDwWsS]-?|{_ESCAPE}|.", re.S)
_SAME_ESCAPE = re.compile(r"\\(?:[bBdDwWfnrtv]|\d+|u\w{4}|x\w{2})")


class Unsupported(Exception):
    """The pattern is wrong, or Python has no way to say it."""


@functools.cache
def compile_pattern(source: str, flags: str) -> regex.Pattern[str]:
    if not set(flags) <= set("gimsuy"):
        raise Unsupported(f"Invalid regular expression flags: {flags}")
    translated = _TOKEN.sub(lambda token: _translate(token[0], flags), source)
    # JavaScript's \w and \b know only ASCII, but its `i` flag and \p know all letters.
    needs_unicode = ("i" in flags and not source.isascii()) or r"\p{" in translated.lower()
    options = regex.UNICODE if needs_unicode else regex.ASCII
    try:
        return regex.compile(translated, options | (regex.IGNORECASE if "i" in flags else 0))
    except (regex.error, OverflowError) as error:
        raise Unsupported(f"Invalid regular expression /{source}/: {error}") from None


def _translate(token: str, flags: str) -> str:
    match token:
        case ".":
            return _or_pair(r"[\s\S]" if "s" in flags else f"[^{_NEWLINE}]", flags)
        case "^" if "m" in flags:
            return f"(?<![^{_NEWLINE}])"
        case "$":
            return f"(?![^{_NEWLINE}])" if "m" in flags else r"\Z"
        case r"\s" | r"\S":
            return f"[{SPACE}]" if token == r"\s" else _or_pair(f"[^{SPACE}]", flags)
        case "{":
            return r"\{"
    if reference := re.fullmatch(r"\\(?:k<(\w+)>|([1-9]\d*))", token):
        group = reference[1] or reference[2]
        return rf"(?({group})\g<{group}>)"  # A group that took no part counts as empty.
    if token[0] == "[" and len(token) > 1:
        members = _character_class(token[1:-1], flags)
        return _or_pair(members, flags) if token[1] == "^" else members
    piece = _escape(token, flags) if token[0] == "\\" else token
    return f"(?:{piece})" if "u" in flags and _is_pair(piece) else piece


def _or_pair(unit: str, flags: str) -> str:
    """With the `u` flag, what matches nearly anything takes a surrogate pair whole."""
    return rf"(?:[\ud800-\udbff][\udc00-\udfff]|{unit})" if "u" in flags else unit


def _character_class(body: str, flags: str) -> str:
    if body in ("", "^"):
        return r"[\s\S]" if body else "(?!)"

    def member(token: str) -> str:
        if shorthand := re.fullmatch(r"(-?)(\\[dDwWsS])(-?)", token):
            dash = r"\-" if shorthand[1] or shorthand[3] else ""  # Not a range here.
            return (SPACE if shorthand[2] == r"\s" else shorthand[2]) + dash
        if token[0] == "\\" and len(token) > 1:
            return _escape(token, flags)
        return re.escape(token) if token in "[&|~" else token

    members = _CLASS_TOKEN.sub(lambda token: member(token[0]), body)
    if "u" in flags and re.search("[\ud800-\udbff]", members):
        raise Unsupported("A character class cannot hold characters beyond U+FFFF")
    return f"[{members}]"


def _escape(token: str, flags: str) -> str:
    if "u" in flags and token.startswith((r"\p{", r"\P{")):
        if "Emoji" in token or "Pictographic" in token:  # Here they are pairs of surrogates.
            raise Unsupported(f"{token} is not supported")
        return token
    if token.startswith(r"\u{"):
        return re.escape(code_units(chr(int(token[3:-1], 16)))) if "u" in flags else token[1:]
    if token[1:2] == "c" and len(token) == 3:
        return re.escape(chr(ord(token[2]) % 32))
    return token if _SAME_ESCAPE.fullmatch(token) else re.escape(token[1:])


def _is_pair(piece: str) -> bool:
    return len(piece) == 2 and "\ud800" <= piece[0] <= "\udbff"
