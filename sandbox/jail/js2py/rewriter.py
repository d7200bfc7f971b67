"""Rewrites what js2py would translate wrongly, and refuses what it cannot translate at all."""

import itertools
from typing import Any

from sandbox.jail.js2py.parser import Node, Unparsable
from sandbox.jail.js2py.patterns import Unsupported, compile_pattern
from sandbox.jail.js2py.source_map import Position

COMPLETION = "<completion>"
"""The variable in which the value of each top-level expression statement is left."""
MARK = "<statement>"

_LOOPS = ("ForStatement", "ForInStatement", "WhileStatement", "DoWhileStatement")
_REFUSED = {"WithStatement": "`with`", "PyimportStatement": "`pyimport`"}


def _name(name: str) -> Node:
    return {"type": "Identifier", "name": name}


def _block(*body: Node) -> Node:
    return {"type": "BlockStatement", "body": list(body)}


def _statement(expression: Node) -> Node:
    return {"type": "ExpressionStatement", "expression": expression}


def _operation(kind: str, left: Node, operator: str, right: Node) -> Node:
    return {"type": f"{kind}Expression", "operator": operator, "left": left, "right": right}


def _literal(value: object) -> Node:
    return {"type": "Literal", "value": value, "raw": ""}


class Rewriter:
    """Puts a mark before each statement, and keeps its position and function in `statements`."""

    def __init__(self) -> None:
        self.statements: list[tuple[Position, str]] = []
        self._function = ""
        self._position = (1, 1)
        self._loops: list[tuple[set[str | None], str]] = []
        self._continued: set[str] = set()
        self._numbers = itertools.count()

    def visit(self, node: Any, name: str = "", labels: frozenset[str] = frozenset()) -> Any:
        """`name` is what a function here would be called; `labels` are this statement's."""
        if isinstance(node, list):
            return [self.visit(item) for item in node]
        if not isinstance(node, dict) or "type" not in node:
            return node
        if not (position := node.pop("position", None)):
            return self._rewrite(node, name, labels)
        self._position = position
        self.statements.append((position, self._function))
        mark = _statement(_name(f"{MARK}{len(self.statements) - 1}"))
        return _block(mark, self._rewrite(node, name, labels))

    def _rewrite(self, node: Node, name: str, labels: frozenset[str]) -> Node:
        match node["type"]:
            case "FunctionDeclaration" | "FunctionExpression":
                return self._visit_function(node, name)
            case kind if kind in _LOOPS:
                return self._visit_loop(node, labels)
            case "LabeledStatement":
                return node | {
                    "body": self.visit(node["body"], "", labels | {node["label"]["name"]})
                }
            case "ContinueStatement":
                return self._break_from_body(node["label"] and node["label"]["name"])
            case "SwitchStatement":
                return self._with_default_last(self._visit_children(node))
            case "ExpressionStatement" if not self._function:
                value = self.visit(node["expression"])
                return _statement(_operation("Assignment", _name(COMPLETION), "=", value))
        self._require_supported(node)
        return self._visit_children(node)

    def _require_supported(self, node: Node) -> None:
        if node["type"] in _REFUSED:
            raise Unparsable(f"{_REFUSED[node['type']]} is not supported", self._position)
        try:
            if regex := node.get("regex"):
                compile_pattern(regex["pattern"], regex["flags"])
        except Unsupported as error:
            raise Unparsable(str(error), self._position) from None

    def _visit_children(self, node: Node) -> Node:
        target = node.get("id") or node.get("key") or node.get("left") or {}
        name = (target.get("property") or target).get("name", "")
        # pyjsparser lists a catch clause twice, and js2py reads only `handler`.
        return {
            key: [] if key == "handlers" else self.visit(child, name) for key, child in node.items()
        }

    def _visit_function(self, node: Node, name: str) -> Node:
        outer, self._function = (
            self._function,
            (node["id"] or {}).get("name") or name or "<anonymous>",
        )
        body = self.visit(node["body"])
        self._function = outer
        return node | {"body": body}

    def _visit_loop(self, node: Node, labels: frozenset[str]) -> Node:
        """js2py's `continue` goes wrong in a switch, in a do-while and with most labels."""
        label = f"body {next(self._numbers)}"
        self._loops.append(({None, *labels}, label))
        node = self._visit_children(node)
        self._loops.pop()
        if label in self._continued:
            node["body"] = {"type": "LabeledStatement", "label": _name(label), "body": node["body"]}
        return node

    def _break_from_body(self, wanted: str | None) -> Node:
        label = next(label for names, label in reversed(self._loops) if wanted in names)
        self._continued.add(label)
        return {"type": "BreakStatement", "label": _name(label)}

    def _with_default_last(self, node: Node) -> Node:
        """js2py takes `default` as soon as it comes to it, though a later case may match."""
        cases = node["cases"]
        if all(case["test"] for case in cases[:-1]):
            return node
        subject, chosen = _name("<subject>"), _literal("default")
        for number, case in reversed(list(enumerate(cases))):
            if case["test"]:
                chosen = {
                    "type": "ConditionalExpression",
                    "test": _operation("Binary", subject, "===", case["test"]),
                    "consequent": _literal(number),
                    "alternate": chosen,
                }
            case["test"] = _literal(number if case["test"] else "default")
        declarator = {"type": "VariableDeclarator", "id": subject, "init": node["discriminant"]}
        declaration = {"type": "VariableDeclaration", "kind": "var", "declarations": [declarator]}
        return _block(declaration, node | {"discriminant": chosen})
