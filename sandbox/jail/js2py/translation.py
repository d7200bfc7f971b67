"""Has js2py translate ES5 to Python, and remembers which statement each line came from."""

import re
from collections.abc import Iterable, Mapping

from sandbox.calls import Failed, Place, Script
from sandbox.jail.js2py.compiled import Origin, Translation
from sandbox.jail.js2py.library import code_units, nodes
from sandbox.jail.js2py.lowering import USE_V8, Lowered, lower
from sandbox.jail.js2py.parser import Unparsable, parse
from sandbox.jail.js2py.rewriter import MARK, Rewriter
from sandbox.jail.js2py.source_map import Position, SourceMap

_MARK_LINE = re.compile(rf" *var\.get\('{MARK}(\d+)'\)")

Statement = tuple[Position, str]
"""Where it starts in the ES5, and the name of its function."""


def translate_scripts(
    sources: Mapping[Script, str], global_names: Iterable[str]
) -> dict[Script, Translation] | Failed:
    lowered = lower(sources, global_names)
    if isinstance(lowered, Failed):
        return lowered
    translations = {}
    for script, it in lowered.items():
        try:
            translations[script] = _translate(it)
        except Unparsable as error:
            place = Place(script, *(it.source_map.original(error.position) or (1, 1)))
            return Failed("syntax_error", f"SyntaxError: {error}. {USE_V8}", place)
    return translations


def translate_es5(es5: str) -> Translation:
    """For code that has no author's lines to point at. Raises `Unparsable`."""
    return _translate(Lowered(es5, SourceMap(""), []))


def _translate(lowered: Lowered) -> Translation:
    rewriter = Rewriter()
    lines: list[tuple[str, Statement]] = []
    try:
        tree = rewriter.visit(parse(code_units(lowered.es5)))
        tree["body"].insert(0, {"type": "EmptyStatement"})  # Its `pass` ends what is hoisted.
        nodes.clean_stacks()
        lines = _without_marks(nodes.trans(tree), rewriter.statements)
        python = "\n".join(line for line, _ in lines)
        compile(python, "", "exec", dont_inherit=True)
    except (SyntaxError, RuntimeError) as error:  # Such as blocks nested too deeply for Python.
        number = getattr(error, "lineno", None)
        position = lines[number - 1][1][0] if number and lines else (1, 1)
        raise Unparsable(getattr(error, "msg", str(error)), position) from None
    origins = [
        Origin(index + 1, *(lowered.source_map.original(position) or (0, 0)), function)
        for index, (_, (position, function)) in enumerate(lines)
        if index == 0 or lines[index - 1][1] != (position, function)
    ]
    hoisted_lines = next(index for index, (line, _) in enumerate(lines) if line == "pass")
    return Translation(python, hoisted_lines, origins, lowered.lexical_names)


def _without_marks(python: str, statements: list[Statement]) -> list[tuple[str, Statement]]:
    """A line belongs to the last mark that is not indented further than itself."""
    lines = []
    marks: list[tuple[int, Statement]] = [(0, ((0, 0), ""))]
    for line in filter(str.strip, python.split("\n")):
        indent = len(line) - len(line.lstrip())
        while marks[-1][0] > indent:
            marks.pop()
        if mark := _MARK_LINE.fullmatch(line):
            marks.append((indent, statements[int(mark[1])]))
        else:
            lines.append((" " * (indent // 4) + line.lstrip(), marks[-1][1]))
    return lines
