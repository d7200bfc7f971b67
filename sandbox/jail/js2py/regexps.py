"""RegExp, and the string methods that take one. js2py's own know only ES5's, and miscount."""

from collections.abc import Iterable

import regex

from sandbox.jail.js2py.library import Value, base, define, function, runtime, text_of
from sandbox.jail.js2py.patterns import Unsupported, compile_pattern

_FLAGS = {
    "global": "g",
    "ignoreCase": "i",
    "multiline": "m",
    "dotAll": "s",
    "unicode": "u",
    "sticky": "y",
}
_REFERENCE = regex.compile(r"\$(?:[$&`']|\d\d?|<\w+>)")


def from_literal(literal: str) -> Value:
    source, _, flags = literal[1:].rpartition("/")
    return _create(source, flags)


def _create(source: str, flags: str) -> Value:
    regexp = base.PyJsObject(prototype=base.RegExpPrototype)
    try:
        regexp.pat = compile_pattern(source, flags)
    except Unsupported as error:
        raise base.MakeError("SyntaxError", str(error)) from None
    regexp.Class, regexp.value, regexp.flags = "RegExp", source, flags
    fields = {"source": source, "flags": "".join(sorted(flags)), "lastIndex": 0}
    for name, value in (fields | {name: flag in flags for name, flag in _FLAGS.items()}).items():
        define(regexp, name, value)
    return regexp


def _construct(_: Value, pattern: Value, flags: Value) -> Value:
    source, own_flags = "" if pattern.is_undefined() else text_of(pattern), ""
    if pattern.Class == "RegExp":
        source, own_flags = pattern.value, pattern.flags
    return _create(source or "(?:)", own_flags if flags.is_undefined() else text_of(flags))


def _as_regexp(pattern: Value) -> Value:
    return pattern if pattern.Class == "RegExp" else _construct(None, pattern, base.undefined)


def _next_match(regexp: Value, text: str) -> regex.Match[str] | None:
    resumes = "g" in regexp.flags or "y" in regexp.flags
    start = regexp.get("lastIndex").to_int() if resumes else 0
    find = regexp.pat.match if "y" in regexp.flags else regexp.pat.search
    found: regex.Match[str] | None = find(text, start) if start <= len(text) else None
    if resumes:
        regexp.put("lastIndex", base.Js(found.end() if found else 0))
    return found


def _exec(this: Value, text: Value) -> Value:
    found = _next_match(this, text_of(text))
    if not found:
        return base.null
    result = base.Js([found[0], *found.groups()])
    extras = {"index": found.start(), "input": found.string, "groups": found.groupdict() or None}
    for name, value in extras.items():
        result.put(name, base.Js(value))
    return result


def _match(this: Value, pattern: Value) -> Value:
    regexp = _as_regexp(pattern)
    if "g" not in regexp.flags:
        return _exec(regexp, this)
    return [found[0] for found in _matches(regexp, text_of(this))] or base.null


def _matches(pattern: Value, text: str) -> Iterable[regex.Match[str]]:
    if pattern.Class != "RegExp":
        return filter(None, [regex.search(regex.escape(text_of(pattern)), text)])
    if "g" not in pattern.flags:
        return filter(None, [_next_match(pattern, text)])
    pattern.put("lastIndex", base.Js(0))
    return list(pattern.pat.finditer(text))


def _search(this: Value, pattern: Value) -> int:
    found = _as_regexp(pattern).pat.search(text_of(this))
    return found.start() if found else -1


def _replace(this: Value, pattern: Value, replacement: Value) -> str:
    text, pieces, end = text_of(this), [], 0
    for found in _matches(pattern, text):
        if replacement.is_callable():
            named = [found.groupdict()] if found.re.groupindex else []
            new = text_of(replacement(found[0], *found.groups(), found.start(), text, *named))
        else:
            new = _fill(text_of(replacement), found)
        pieces += [text[end : found.start()], new]
        end = found.end()
    return "".join(pieces) + text[end:]


def _fill(template: str, found: regex.Match[str]) -> str:
    def value(name: str) -> str:
        match name:
            case "$":
                return "$"
            case "&":
                return found[0]
            case "`" | "'":
                return found.string[: found.start()] if name == "`" else found.string[found.end() :]
        if name[0] == "<":
            return found.groupdict().get(name[1:-1]) or "" if found.re.groupindex else f"${name}"
        if 0 < int(name) <= found.re.groups:
            return found[int(name)] or ""
        return value(name[0]) + name[1] if len(name) == 2 else f"${name}"

    return _REFERENCE.sub(lambda reference: value(reference[0][1:]), template)


def _split(this: Value, separator: Value, limit: Value) -> list[str]:
    text = text_of(this)
    if separator.is_undefined():
        pieces = [text]
    elif separator.Class == "RegExp":
        pieces = _split_at_matches(text, separator.pat)
    else:
        pieces = text.split(text_of(separator)) if text_of(separator) else list(text)
    return pieces if limit.is_undefined() else pieces[: limit.to_uint32()]


def _split_at_matches(text: str, pattern: regex.Pattern[str]) -> list[str]:
    if not text and pattern.match(text):
        return []
    pieces, end = [], 0
    for found in pattern.finditer(text):
        if found.end() > end and found.start() < len(text):
            pieces += [text[end : found.start()], *found.groups()]
            end = found.end()
    return [*pieces, text[end:]]


def install() -> None:
    constructor = runtime.JS_BUILTINS["RegExp"] = function(_construct)
    define(constructor, "name", "RegExp")
    define(constructor, "prototype", base.RegExpPrototype)
    define(base.RegExpPrototype, "constructor", constructor)
    define(base.RegExpPrototype, "exec", function(_exec))
    define(
        base.RegExpPrototype,
        "test",
        function(lambda this, text: bool(_next_match(this, text_of(text)))),
    )
    define(base.RegExpPrototype, "toString", function(lambda this: f"/{this.value}/{this.flags}"))
    for method in (_match, _search, _replace, _split):
        define(base.StringPrototype, method.__name__[1:], function(method))
