"""Ways to sabotage a function: gut it, or spoil one thing in it."""

from __future__ import annotations

import ast
import codecs
import copy
import io
import itertools
import tokenize
from collections.abc import Iterator
from typing import Any

from .syntax import FUNCTIONS, Function, blocks, first_line, is_docstring, last_line, statements

# Each mutant costs a process, so a function gets this many beside the one that guts it.
MOST = 7

SWAPS: dict[type[ast.AST], type[ast.AST]] = {
    ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Add, ast.Div: ast.Mult, ast.FloorDiv: ast.Mult, ast.Mod: ast.Mult,
    ast.And: ast.Or, ast.Or: ast.And,
}
BOUNDARIES: dict[type[ast.AST], type[ast.cmpop]] = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}

Change = tuple[ast.AST, str, str, str]  # what it replaces, with which text, by which operator, in words


def find(content: bytes, functions: list[Function]) -> Iterator[list[dict[str, Any]]]:
    """Yield the engine.Mutations of each function. The parser counts columns in UTF-8, so other files have none."""
    if not tokenize.detect_encoding(io.BytesIO(content).readline)[0].startswith("utf-8"):
        return
    starts = [0, *itertools.accumulate(map(len, content.splitlines(keepends=True)))]
    starts[0] = len(codecs.BOM_UTF8) if content.startswith(codecs.BOM_UTF8) else 0

    def mutation(first: Any, last: Any, reach: tuple[int, int], text: str, operator: str, change: str) -> dict[str, Any]:
        line = first_line(first)
        return {
            "start": starts[line - 1] + first.col_offset, "end": starts[last_line(last) - 1] + last.end_col_offset, "text": text,
            "line": line, "column": first.col_offset + 1, "from": reach[0], "to": reach[1], "operator": operator, "change": change,
        }

    for function in functions:
        body = statements(function.body)
        found = []
        if list(map(ast.unparse, body)) not in (["return"], ["return None"]):
            empty = "return; yield" if yields(function) else "return None"
            found.append(mutation(body[0], body[-1], (function.lineno, last_line(function)), empty, "gut", "the body does nothing"))
        by_operator: dict[str, list[dict[str, Any]]] = {}
        for statement in every_statement(body):
            for node, text, operator, change in changes(statement, alone=body == [statement]):
                reach = (statement.lineno, max(statement.lineno, getattr(node, "end_lineno", 0)))
                by_operator.setdefault(operator, []).append(mutation(node, node, reach, text, operator, change))
        in_turn = [m for row in itertools.zip_longest(*by_operator.values()) for m in row if m]
        yield found + in_turn[:MOST]


def yields(node: ast.AST) -> bool:
    children = [child for child in ast.iter_child_nodes(node) if not isinstance(child, (*FUNCTIONS, ast.Lambda))]
    return any(isinstance(child, (ast.Yield, ast.YieldFrom)) or yields(child) for child in children)


def every_statement(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    for node in body:
        if not is_docstring(node):
            yield node
            yield from every_statement(blocks(node))


def changes(statement: ast.stmt, alone: bool) -> Iterator[Change]:
    if isinstance(statement, ast.If):
        yield statement.test, f"(not ({ast.unparse(statement.test)}))", "negate", "the condition is negated"
    if isinstance(statement, ast.Return) and statement.value:
        yield from wrong_results(statement.value, alone)
    stores = isinstance(statement, ast.Assign) and not isinstance(statement.targets[0], (ast.Name, ast.Tuple))
    if (stores or isinstance(statement, (ast.Expr, ast.AugAssign, ast.Raise))) and not alone and not yields(statement):
        yield statement, "pass", "drop", "the statement is dropped"
    for field in ("value", "test", "iter"):
        if (value := getattr(statement, field, None)) and not isinstance(statement, ast.Assert):
            yield from wrong_operators(value)


def wrong_results(value: ast.expr, alone: bool) -> Iterator[Change]:
    if isinstance(value, ast.Compare) or isinstance(value, ast.Constant) and isinstance(value.value, bool):
        yield value, f"(not ({ast.unparse(value)}))", "return", "the opposite is returned"
    elif isinstance(value, ast.Constant) and isinstance(value.value, (int, float)):
        yield value, repr(value.value + 1), "return", "one more is returned"
    elif isinstance(value, ast.JoinedStr) or isinstance(value, ast.Constant) and isinstance(value.value, str):
        yield value, '("?")', "return", "another string is returned"
    elif not alone and ast.unparse(value) != "None":
        yield value, "(None)", "return", "None is returned"
    # A test that takes a result apart crashes on None, and a crash shows nothing.
    members = value.values if isinstance(value, ast.Dict) else getattr(value, "elts", None) or getattr(value, "args", None)
    if isinstance(members, list) and members and not isinstance(members[0], (ast.Starred, ast.GeneratorExp)) and ast.unparse(members[0]) != "None":
        yield members[0], "None", "return", "a part of the result is None"


def wrong_operators(node: ast.AST) -> Iterator[Change]:
    if isinstance(node, ast.JoinedStr):  # before 3.12 its parts have no positions of their own
        return
    spoiled: Any = copy.copy(node)
    if isinstance(node, (ast.BinOp, ast.BoolOp)) and type(node.op) in SWAPS:
        spoiled.op = SWAPS[type(node.op)]()
        yield node, f"({ast.unparse(spoiled)})", "logic" if isinstance(node, ast.BoolOp) else "arithmetic", "an operator is swapped"
    elif isinstance(node, ast.Compare) and type(node.ops[0]) in BOUNDARIES:
        spoiled.ops = [BOUNDARIES[type(node.ops[0])](), *node.ops[1:]]
        yield node, f"({ast.unparse(spoiled)})", "boundary", "the boundary is moved"
    for child in ast.iter_child_nodes(node):
        yield from wrong_operators(child)
