"""The order of an object's keys, and JSON. js2py sorts keys, so saved state would change."""

import json
import math
import re
from collections.abc import Iterator

from sandbox.jail.js2py.library import Value, base, code_units, define, function, runtime, text_of

_INDEX = re.compile(r"0|[1-9][0-9]{0,8}")
_LONE_SURROGATE = re.compile(
    "[\ud800-\udbff](?![\udc00-\udfff])|(?<![\ud800-\udbff])[\udc00-\udfff]"
)


def _own_names(value: Value) -> list[str]:
    """Array indices in ascending order, then the rest in the order in which they were added."""
    names = value.to_object().own
    indices = sorted(filter(_INDEX.fullmatch, names), key=int)
    return list(dict.fromkeys([*indices, *names]))


def _keys(value: Value) -> list[str]:
    owner = value.to_object()
    return [name for name in _own_names(owner) if owner.own[name]["enumerable"]]


def _for_in(value: Value) -> Iterator[Value]:
    seen, owner = set[str](), None if value.Class in ("Null", "Undefined") else value.to_object()
    while owner is not None:
        for name in _keys(owner):
            if name not in seen and name in owner.own:
                yield base.Js(name)
        seen.update(owner.own)
        owner = owner.prototype


def _property(value: Value) -> dict[str, object]:
    return {"value": value, "writable": True, "enumerable": True, "configurable": True}


def from_python(data: object) -> Value:
    if isinstance(data, dict):
        made = base.Js({})
        made.own = {code_units(key): _property(from_python(item)) for key, item in data.items()}
        return made
    if isinstance(data, list):
        return base.Js([from_python(item) for item in data])
    if isinstance(data, str):
        return base.Js(code_units(data))
    return base.null if data is None else base.Js(data)


def _refuse_constant(name: str) -> None:
    raise ValueError(f"Unexpected {name}")


def _parse(_: Value, text: Value, reviver: Value) -> Value:
    try:
        data = json.loads(text_of(text), parse_int=float, parse_constant=_refuse_constant)
    except ValueError as error:
        raise base.MakeError("SyntaxError", f"Not valid JSON: {error}") from None
    value = from_python(data)
    return _revive(base.Js({"": value}), "", reviver) if reviver.is_callable() else value


def _revive(holder: Value, key: str, reviver: Value) -> Value:
    value = holder.get(key)
    for name in _keys(value) if value.is_object() else ():
        if (revived := _revive(value, name, reviver)).is_undefined():
            value.delete(name)
        else:
            value.put(name, revived)
    return reviver.call(holder, (key, value))


def _quote(text: str) -> str:
    quoted = json.dumps(text, ensure_ascii=False)
    return (
        quoted
        if text.isascii()
        else _LONE_SURROGATE.sub(lambda unit: f"\\u{ord(unit[0]):x}", quoted)
    )


class _Writer:
    def __init__(self, replacer: Value, space: Value) -> None:
        self._replacer = replacer
        self._gap = " " * min(space.to_int(), 10) if space.Class == "Number" else ""
        if space.Class == "String":
            self._gap = space.value[:10]
        self._open: set[int] = set()

    def write(self, holder: Value, key: str) -> str | None:
        value = holder.get(key)
        if value.is_object() and (to_json := value.get("toJSON")).is_callable():
            value = to_json.call(value, (key,))
        if self._replacer.is_callable():
            value = self._replacer.call(holder, (key, value))
        match value.Class:
            case "String":
                return _quote(value.value)
            case "Number" if not math.isfinite(value.value):
                return "null"
            case "Number" | "Boolean" | "Null":
                return text_of(value)
        return None if value.is_undefined() or value.is_callable() else self._container(value)

    def _container(self, value: Value) -> str:
        if id(value) in self._open:
            raise base.MakeError("TypeError", "Converting circular structure to JSON")
        self._open.add(id(value))
        if value.Class == "Array":
            ends, items = "[]", [self.write(value, str(i)) or "null" for i in range(len(value))]
        else:
            listed = self._replacer.Class == "Array"
            keys = map(text_of, self._replacer.to_list()) if listed else _keys(value)
            colon = ": " if self._gap else ":"
            written = [(key, self.write(value, key)) for key in keys]
            ends, items = "{}", [_quote(key) + colon + text for key, text in written if text]
        self._open.remove(id(value))
        outer = "\n" + self._gap * len(self._open) if self._gap and items else ""
        inner = outer and outer + self._gap
        return ends[0] + inner + f",{inner}".join(items) + outer + ends[1]


def _stringify(_: Value, value: Value, replacer: Value, space: Value) -> str | None:
    return _Writer(replacer, space).write(base.Js({"": value}), "")


def install() -> None:
    base.PyJs.__iter__ = base.PyJsString.__iter__ = _for_in
    define(runtime.Object, "keys", function(lambda _, value: _keys(value)))
    define(runtime.Object, "getOwnPropertyNames", function(lambda _, value: _own_names(value)))
    define(runtime.JSON, "parse", function(_parse))
    define(runtime.JSON, "stringify", function(_stringify))
