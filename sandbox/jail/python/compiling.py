"""From a script's source to code that the policy has passed."""

import ast
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from types import CodeType

from sandbox.calls import Place, Script
from sandbox.jail.python.places import file_name, parsable
from sandbox.jail.python.policy import Policy, Refused


def compile_script(script: Script, source: str, defined: set[str]) -> CodeType:
    """`defined` holds the names that earlier scripts define, and gains this script's."""
    with _refusing_faults(script):
        tree = ast.parse(parsable(source), file_name(script))
        if script != "library":
            _drop_last_call_of_modifier(tree)
        defined.update(_names_defined_in(tree))
        Policy(script, source, defined).visit(tree)
        return compile(tree, file_name(script), "exec", dont_inherit=True)


def count_nodes(script: Script, source: str) -> int:
    """The time to compile a script follows this, not its length: a long string costs little."""
    with _refusing_faults(script):
        return sum(1 for _ in ast.walk(ast.parse(parsable(source))))


@contextmanager
def _refusing_faults(script: Script) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # Such as "\d" outside a raw string.
            yield
    except SyntaxError as error:
        place = Place(script, error.lineno or 1, max(error.offset or 1, 1))
        raise Refused(f"{type(error).__name__}: {error.msg}", place) from None
    except (ValueError, RecursionError, MemoryError) as error:
        cause = error if isinstance(error, ValueError) else "it is too large or too deeply nested"
        raise Refused(f"The script cannot be compiled: {cause}", Place(script, 1, 1)) from None


def _drop_last_call_of_modifier(tree: ast.Module) -> None:
    """A habit from JavaScript. The host makes this very call, and it must not happen twice."""
    match tree.body[-1:]:
        case [ast.Expr(ast.Call(ast.Name("modifier"), [ast.Name("text")], []))]:
            tree.body.pop()


def _names_defined_in(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        match node:
            case (
                ast.Name(id=name, ctx=ast.Store())
                | ast.arg(arg=name)
                | ast.FunctionDef(name=name)
                | ast.ClassDef(name=name)
                | ast.MatchAs(name=str(name))
                | ast.alias(asname=str(name))
                | ast.alias(name=name)
            ):
                yield name
