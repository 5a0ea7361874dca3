"""The functions and the tests of a file."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any

from .syntax import FUNCTIONS, Function, blocks, digest, dotted, first_line, last_line, statements

BRANCHES = {"If", "IfExp", "For", "AsyncFor", "While", "ExceptHandler", "BoolOp", "comprehension", "match_case"}


def functions(body: list[ast.stmt], prefix: str = "") -> Iterator[tuple[str, Function]]:
    """Yield the functions and methods that do something. One inside another is a part of that."""
    for node in body:
        if isinstance(node, FUNCTIONS):
            if not all(map(is_placeholder, statements(node.body))):
                yield prefix + node.name, node
        elif isinstance(node, ast.ClassDef):
            yield from functions(node.body, prefix + node.name + ".")
        else:
            yield from functions(blocks(node), prefix)


def is_placeholder(node: ast.stmt) -> bool:
    if isinstance(node, ast.Raise):
        return node.exc is not None and dotted(node.exc) == "NotImplementedError"
    return isinstance(node, ast.Pass) or isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def describe(name: str, node: Function) -> dict[str, Any]:
    """Return an engine.Function."""
    inside = list(ast.walk(node))
    return {
        "name": name,
        "line": node.lineno,
        "entry": first_line(statements(node.body)[0]),
        "end": last_line(node),
        "body": digest(node.body),
        "branches": sum(type(child).__name__ in BRANCHES for child in inside),
        "exported": not any(part.startswith("_") and not part.endswith("__") for part in name.split(".")),
        "calls": sorted({dotted(child).rpartition(".")[2] for child in inside if isinstance(child, ast.Call)}),
    }


def tests(tree: ast.Module, classes: list[str], names: list[str]) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """List the tests that pytest can be expected to collect, and their classes, as engine.Tests."""
    found: list[dict[str, Any]] = []
    groups: list[dict[str, Any]] = []
    cases: set[str] = set()  # the file's own subclasses of TestCase

    def visit(body: list[ast.stmt], prefix: str, names: list[str]) -> None:
        for node in body:
            if isinstance(node, FUNCTIONS) and matches(node.name, names) and not is_fixture(node):
                found.append({**span(prefix + node.name, node), "body": digest(node)})
            elif isinstance(node, ast.ClassDef) and not opts_out(node.body):
                is_case = any(dotted(base).endswith("TestCase") or dotted(base) in cases for base in node.bases)
                if is_case:
                    cases.add(node.name)
                if is_case or matches(node.name, classes) and not has_constructor(node):
                    groups.append(span(prefix + node.name, node))
                    visit(node.body, prefix + node.name + "::", ["test"] if is_case else names)

    if not opts_out(tree.body):
        visit(tree.body, "", names)
    return found, groups


def span(name: str, node: ast.stmt) -> dict[str, Any]:
    return {"name": name, "line": node.lineno, "first": first_line(node), "end": last_line(node)}


def matches(name: str, patterns: list[str]) -> bool:
    return any(name.startswith(pattern) or fnmatchcase(name, pattern) for pattern in patterns)


def is_fixture(node: Function) -> bool:
    return any(dotted(decorator).endswith("fixture") for decorator in node.decorator_list)


def has_constructor(node: ast.ClassDef) -> bool:
    return any(isinstance(member, FUNCTIONS) and member.name in ("__init__", "__new__") for member in node.body)


def opts_out(body: list[ast.stmt]) -> bool:
    return any(isinstance(node, ast.Assign) and ast.unparse(node) == "__test__ = False" for node in body)
