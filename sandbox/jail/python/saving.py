"""Writes a script's values as JSON, by the rules of JavaScript's `JSON.stringify`."""

import json
import math

_encode = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False, allow_nan=False).encode


def save(name: str, value: object, kind: type) -> str:
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be a {kind.__name__}, not {type(value).__name__}")
    try:
        text = _encode(value)
    except (TypeError, ValueError):
        text = _encode(_plain(value, name, set()))
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def save_changes(name: str, value: object, kind: type, given: str) -> str:
    """`given` itself if the value is the same, however its JSON was spelled."""
    text = save(name, value, kind)
    return given if text == given or text == save(name, json.loads(given), kind) else text


def _plain(value: object, path: str, parents: set[int]) -> object:
    """Functions drop out. Whatever else JSON cannot hold is an error that says where it is."""
    if callable(value) or (isinstance(value, float) and not math.isfinite(value)):
        return None
    if value is None or isinstance(value, str | int | float):
        return value
    if id(value) in parents:
        raise TypeError(f"{path} cannot be saved: it is a circular reference")
    parents = parents | {id(value)}
    if isinstance(value, list | tuple):
        return [_plain(item, f"{path}[{index}]", parents) for index, item in enumerate(value)]
    if isinstance(value, dict):
        for key in value:
            if not (key is None or isinstance(key, str | int | float)):
                raise TypeError(f"{path} cannot be saved: it has a {type(key).__name__} as a key")
        kept = [(key, item) for key, item in value.items() if not callable(item)]
        return {key: _plain(item, f"{path}[{key!r}]", parents) for key, item in kept}
    raise TypeError(
        f"{path} cannot be saved: it is of type {type(value).__name__}. "
        "Use dicts, lists, strings, numbers, booleans and None."
    )
