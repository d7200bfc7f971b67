"""Replaces those of js2py's translators that write wrong Python, or take quadratic time.

js2py looks a node's translator up by the node's type, and passes the node's fields by name.
"""

import keyword
import re
from typing import Any

from sandbox.jail.js2py.library import Value, base, nodes, runtime
from sandbox.jail.js2py.parser import Node

_INLINE_NAME = re.compile(r"\bPyJs_\w+_\d+_\b")
_PYTHON_NAMES = {*keyword.kwlist, "Js", "Scope", "Exception", "float", "arguments"}
_PYTHON_PREFIXES = ("PyJs", "PyException", "JsRegExp", "JsToPy", "SWITCHED", "CONDITION")

_their_assignment = nodes.AssignmentExpression.standard
_their_declaration = nodes.FunctionDeclaration


class Reference:
    """The target of `++` or `+=`, as translated code holds it: found and read only once."""

    def __init__(self, owner: Value, key: Value) -> None:
        self._owner, self._key, self._old = owner, key, owner.get(key)

    def combine(self, operator: str, right: Value) -> Value:
        return self._owner.put(self._key, getattr(self._old, base.OP_METHODS[operator])(right))

    def step(self, change: int, prefix: bool) -> Value:
        old = self._old.to_number()
        new = self._owner.put(self._key, base.Js(old.value + change))
        return new if prefix else old


RUNTIME = {name: getattr(runtime, name, None) for name in runtime.__all__}
RUNTIME["PyJsReference"] = Reference


def _owner_and_key(target: Node) -> tuple[str, str]:
    if target["type"] == "Identifier":
        return "var", repr(target["name"])
    if target["type"] != "MemberExpression":
        raise SyntaxError("Invalid assignment target")
    owner, key = nodes.trans(target["object"]), target["property"]
    return owner, nodes.trans(key) if target["computed"] else repr(key["name"])


def _reference(target: Node) -> str:
    return f"PyJsReference({', '.join(_owner_and_key(target))})"


def _update(operator: str, argument: Node, prefix: bool, **_: object) -> str:
    return f"{_reference(argument)}.step({operator[0]}1, {prefix})"


def _assignment(**node: Any) -> str:
    if operator := node["operator"][:-1]:
        return f"{_reference(node['left'])}.combine({operator!r}, {nodes.trans(node['right'])})"
    return str(_their_assignment(**node))


def _unary(operator: str, argument: Node, **_: object) -> str:
    match operator, argument["type"]:
        case "typeof", "Identifier":
            return f"var.get({argument['name']!r}, False).typeof()"
        case "typeof", _:
            return f"{nodes.trans(argument)}.typeof()"
        case "delete", "Identifier" | "MemberExpression":
            return "{}.delete({})".format(*_owner_and_key(argument))
        case "delete", _:
            return f"PyJsComma({nodes.trans(argument)}, Js(True))"
    return str(nodes.UNARY[operator](nodes.trans(argument)))


def _try(block: Node, handler: Node | None, finalizer: Node | None, **_: object) -> str:
    """A catch clause gets a scope of its own, which a function made in it can keep."""
    python = f"try:\n{nodes.indent(nodes.trans(block))}"
    if handler:
        python += "except PyJsException as PyJsCaught:\n" + nodes.indent(
            f"var = Scope({{{handler['param']['name']!r}: PyJsCaught.mes}}, var)\n"
            f"try:\n{nodes.indent(nodes.trans(handler['body']))}"
            "finally:\n    var = var.prototype\n"
        )
    return python + (f"finally:\n{nodes.indent(nodes.trans(finalizer))}" if finalizer else "")


def _declaration(**node: Any) -> str:
    python, name = _their_declaration(**node), node["id"]["name"]
    nodes.Context.to_define[name] += f"var.get({name!r})._set_name({name!r})\n"
    return str(python)


def _is_free_in_python(name: str) -> bool:
    """js2py renames a parameter or a function of which this is false."""
    taken = name in _PYTHON_NAMES or name.startswith(_PYTHON_PREFIXES)
    return name.isascii() and name.isidentifier() and not taken


def _inject_inlines(inlines: Any, python: str, indent: str = "") -> str:
    """Puts the definition of each function expression before the line that uses it."""
    pieces = []
    for line in filter(str.strip, python.split("\n")):
        for name in _INLINE_NAME.findall(line):
            if definition := inlines.reps.pop(name, None):
                deeper = indent + line[: len(line) - len(line.lstrip())]
                pieces.append(_inject_inlines(inlines, definition, deeper))
        pieces.append(f"{indent}{line}\n")
    return "".join(pieces)


def install() -> None:
    nodes.UpdateExpression = nodes.PostfixExpression = nodes.limited(_update)
    nodes.AssignmentExpression = nodes.limited(_assignment)
    nodes.UnaryExpression = nodes.limited(_unary)
    nodes.TryStatement = _try
    nodes.FunctionDeclaration = _declaration
    nodes.is_valid_py_name = _is_free_in_python
    nodes.InlineStack.inject_inlines = _inject_inlines
