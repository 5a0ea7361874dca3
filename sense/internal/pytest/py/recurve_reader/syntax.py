"""Small questions about syntax trees."""

from __future__ import annotations

import ast
import hashlib
from typing import Union

Function = Union[ast.FunctionDef, ast.AsyncFunctionDef]
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)

# Fields that say nothing of meaning, or that a later Python adds with a value that is not empty.
UNHASHED = {"ctx", "kind", "type_comment", "is_lazy"}


def is_docstring(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) and isinstance(node.value.value, str)


def statements(body: list[ast.stmt]) -> list[ast.stmt]:
    return [node for node in body if not is_docstring(node)]


def digest(value: object) -> str:
    """Hash syntax, blind to comments, docstrings and layout.

    Deferrals and the ledger store the hash. So it leaves out empty fields, of which
    each Python adds some, and must never change between releases.
    """
    words: list[str] = []

    def spell(value: object) -> None:
        if isinstance(value, ast.AST):
            words.append(type(value).__name__ + "(")
            for name, field in ast.iter_fields(value):
                if name not in UNHASHED and field is not None and field != []:
                    words.append(name)
                    spell(field)
            words.append(")")
        elif isinstance(value, list):
            for item in value:
                if not is_docstring(item):
                    spell(item)
        else:
            words.append(hex(value) if type(value) is int else ascii(value))

    spell(value)
    return hashlib.sha256(" ".join(words).encode()).hexdigest()[:20]


def dotted(node: ast.AST) -> str:
    """Spell a name such as os.environ.get. Of a call, it is the name of what is called."""
    if isinstance(node, ast.Call):
        return dotted(node.func)
    if isinstance(node, ast.Attribute):
        return dotted(node.value) + "." + node.attr
    return node.id if isinstance(node, ast.Name) else ""


def first_line(node: ast.stmt) -> int:
    decorators: list[ast.expr] = getattr(node, "decorator_list", [])
    return decorators[0].lineno if decorators else node.lineno


def last_line(node: ast.stmt | ast.expr) -> int:
    return node.end_lineno or node.lineno


def blocks(node: ast.AST) -> list[ast.stmt]:
    """List the statements that an if, a try or the like holds."""
    found: list[ast.stmt] = []
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt):
            found.append(child)
        elif not isinstance(child, ast.expr):
            found += blocks(child)
    return found
