"""The string functions that need Python's knowledge of Unicode, or its speed."""

import re
import unicodedata
from collections.abc import Callable
from urllib.parse import quote, unquote

from sandbox.jail.js2py.library import (
    Value,
    base,
    characters,
    code_units,
    define,
    function,
    runtime,
    text_of,
)

_MAX_LENGTH = 2**29
_UNRESERVED = "!*'()"
_RESERVED = ";/?:@&=+$,#"


def _normalize(this: Value, form: Value) -> str:
    name = "NFC" if form.is_undefined() else text_of(form)
    return code_units(unicodedata.normalize(name, characters(this)))  # type: ignore[arg-type]


def _repeat(this: Value, times: Value) -> str:
    if times.to_int() < 0 or len(text_of(this)) * times.to_int() >= _MAX_LENGTH:
        raise base.MakeError("RangeError", f"Invalid count value: {text_of(times)}")
    return text_of(this) * int(times.to_int())


def _last_index_of(this: Value, part: Value, start: Value) -> int:
    last = _MAX_LENGTH if start.to_number().is_nan() else min(max(start.to_int(), 0), _MAX_LENGTH)
    return text_of(this).rfind(text_of(part), 0, last + len(text_of(part)))


def _locale_compare(this: Value, other: Value) -> int:
    """As a dictionary sorts: by letter, then by accent, then small letters first."""

    def key(value: Value) -> tuple[str, str, str]:
        text = unicodedata.normalize("NFD", text_of(value))
        letters = "".join(it for it in text if not unicodedata.combining(it))
        return letters.casefold(), text.casefold(), text.swapcase()

    return (key(this) > key(other)) - (key(this) < key(other))


def _uri_function(convert: Callable[[str], str]) -> Value:
    def call(_: Value, text: Value) -> str:
        try:
            return code_units(convert(characters(text)))
        except UnicodeError:
            raise base.MakeError("URIError", "URI malformed") from None

    return function(call)


def _escape(_: Value, text: Value) -> str:
    def escaped(found: re.Match[str]) -> str:
        unit = ord(found[0])
        return f"%{unit:02X}" if unit < 256 else f"%u{unit:04X}"

    return re.sub(r"[^\w@*+./-]", escaped, text_of(text), flags=re.ASCII)


def _unescape(_: Value, text: Value) -> str:
    escapes = r"%u([0-9A-Fa-f]{4})|%([0-9A-Fa-f]{2})"
    return re.sub(escapes, lambda found: chr(int(found[1] or found[2], 16)), text_of(text))


def install() -> None:
    define(base.StringPrototype, "normalize", function(_normalize))
    define(base.StringPrototype, "repeat", function(_repeat))
    define(base.StringPrototype, "lastIndexOf", function(_last_index_of))
    define(base.StringPrototype, "localeCompare", function(_locale_compare))
    runtime.JS_BUILTINS.update(
        escape=function(_escape),
        unescape=function(_unescape),
        encodeURI=_uri_function(lambda text: quote(text, _UNRESERVED + _RESERVED)),
        encodeURIComponent=_uri_function(lambda text: quote(text, _UNRESERVED)),
        decodeURI=_uri_function(lambda text: unquote(text, errors="strict")),
        decodeURIComponent=_uri_function(lambda text: unquote(text, errors="strict")),
    )
