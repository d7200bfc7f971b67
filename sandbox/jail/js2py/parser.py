"""Parses ES5 with pyjsparser, and notes where each statement starts."""

from typing import Any, TypeAlias

from pyjsparser import PyJsParser

from sandbox.jail.js2py.source_map import Position

Node: TypeAlias = dict[str, Any]


class Unparsable(Exception):
    def __init__(self, message: str, position: Position) -> None:
        super().__init__(message)
        self.position = position


class _Parser(PyJsParser):  # type: ignore[misc]
    def position(self) -> Position:
        return self.startLineNumber, self.startIndex - self.startLineStart + 1

    def parseStatement(self) -> Any:  # noqa: N802
        position = self.position()
        statement = super().parseStatement()
        statement.position = position
        return statement

    def createError(self, _line: int, _index: int, description: str) -> Exception:  # noqa: N802
        return SyntaxError(description)


def parse(es5: str) -> Node:
    parser = _Parser()
    try:
        tree: Node = parser.parse(es5)
    except MemoryError:
        raise
    except Exception as error:  # pyjsparser raises several unrelated types.
        raise Unparsable(str(error).rstrip("."), parser.position()) from None
    return tree
