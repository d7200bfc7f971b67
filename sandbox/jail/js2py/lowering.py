"""Lowers modern JavaScript to ES5 with the TypeScript compiler that dukpy ships."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import dukpy
from dukpy.tsc import TS_COMPILER

from sandbox.calls import Failed, Place, Script
from sandbox.jail.js2py.source_map import SourceMap

USE_V8 = "The js2py engine runs only part of JavaScript. The `v8` engine runs all of it."
MAX_CHARS = 250_000
"""Past this, a script set would use up much of a hook's time before its first statement."""

# Loading takes about a second, so the fork server does it once for all its jails.
_quickjs = dukpy.JSInterpreter()
for _path in (Path(TS_COMPILER), Path(__file__).with_suffix(".js")):
    _quickjs.evaljs([_path.read_text(encoding="utf-8"), "null"])


@dataclass(frozen=True)
class Lowered:
    es5: str
    source_map: SourceMap
    lexical_names: list[str]


def lower(sources: Mapping[Script, str], globals_: Iterable[str]) -> dict[Script, Lowered] | Failed:
    if (size := sum(map(len, sources.values()))) > MAX_CHARS:
        return Failed(
            "size_limit",
            f"The scripts have {size:,} characters; the js2py engine's limit is {MAX_CHARS:,}. "
            "Choose the `v8` engine.",
        )
    try:
        answer = _quickjs.evaljs(
            "lower(dukpy.sources, dukpy.names)", sources=sources, names=list(globals_)
        )
    except dukpy.JSRuntimeError as error:
        cause = str(error).partition("\n")[0]
        if "call stack" in cause:
            cause = "their blocks or `else if` branches nest too deeply"
        return Failed("syntax_error", f"The scripts cannot be lowered: {cause}. {USE_V8}")
    if fault := answer.get("error"):
        place = Place(fault["script"], fault["line"], fault["column"])
        return Failed("syntax_error", f"SyntaxError: {fault['message']}", place)
    return {
        script: Lowered(it["es5"], SourceMap(it["mappings"]), it["lexicalNames"])
        for script, it in answer["scripts"].items()
    }
