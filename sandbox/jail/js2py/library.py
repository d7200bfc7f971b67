"""Imports js2py, and gives Python functions to it."""

import importlib
import inspect
import os
import platform
import sys
import time
import warnings
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, TypeAlias

from sandbox.errors import EngineUnavailable

Value: TypeAlias = Any
"""A JavaScript value, as js2py holds it."""

# js2py rewrites bytecode, so each Python needs a release made for it.
_PACKAGE = "js2py" if sys.version_info < (3, 12) else "js2py_"


def _load(module: str) -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):
            return importlib.import_module(f"{_PACKAGE}.{module}")
    except Exception as error:
        raise EngineUnavailable(
            f"js2py does not load on this Python {platform.python_version()} ({error}). "
            "It works on Python 3.11 to 3.13; elsewhere, choose the `v8` engine."
        ) from error


sys.modules["numpy"] = None  # type: ignore[assignment]  # js2py would load it, with its threads.
# For `require`, it would make a temporary folder, and a worker may have nowhere to write.
sys.modules[f"{_PACKAGE}.node_import"] = SimpleNamespace(require=None)  # type: ignore[assignment]
os.environ["TZ"] = "UTC"
if hasattr(time, "tzset"):  # On Windows the jail is started in UTC.
    time.tzset()
importlib.import_module("_strptime")  # Otherwise on first use, when a jail can open no file.
importlib.import_module("encodings.utf_16_le")

base = _load("base")
runtime = _load("pyjs")
nodes = _load("translators.translating_nodes")
_load("constructors.time_helpers").DaylightSavingTA = lambda _: 0

_load("evaljs").disable_pyimport()


def function(body: Callable[..., object]) -> Value:
    """A JavaScript function that calls `body(this, ...)`, filling or dropping arguments to fit."""
    count = body.__code__.co_argcount - 1
    takes_any = body.__code__.co_flags & inspect.CO_VARARGS

    def native(this: Value, arguments: Value, var: None = None) -> object:
        indices = range(len(arguments) if takes_any else count)
        return body(this, *(arguments.get(str(index)) for index in indices))

    native.__name__ = body.__name__
    return base.Js(native)


def define(owner: Value, name: str, value: object) -> None:
    """Set a property as a built-in has it: writable, configurable and not enumerable."""
    owner.own[name] = {**base.default_attrs, "value": base.Js(value)}


def text_of(value: Value) -> str:
    text: str = value.to_string().value
    return text


def code_units(text: str) -> str:
    """Split each character beyond U+FFFF into its surrogates, as JavaScript counts them."""
    if text.isascii():
        return text
    return "".join(map(chr, memoryview(text.encode("utf-16-le", "surrogatepass")).cast("H")))


def characters(value: Value) -> str:
    """The value's text with each pair of surrogates joined again, as the host counts it."""
    return text_of(value).encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")
