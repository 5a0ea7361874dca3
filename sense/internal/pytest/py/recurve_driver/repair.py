"""Loads a test module that uses what does not exist yet, so that its other tests can run."""

from __future__ import annotations

import __future__
import ast
import copy
import sys
import traceback
import types
from collections.abc import Iterator
from pathlib import Path

import pytest
from _pytest.assertion.rewrite import rewrite_asserts

from . import blame
from .request import Request

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Repair:
    """A module without the statements that failed."""

    def __init__(self, path: Path, error: BaseException, config: pytest.Config, request: Request) -> None:
        """Raise what cannot be left out."""
        source = path.read_bytes()
        self.tree = ast.parse(source)
        self.missing: set[str] = set()
        self.module = fresh_module(path, error)
        rewritten = ast.parse(source)
        rewrite_asserts(rewritten, source, str(path), config)
        for statement in one_by_one(rewritten.body):
            flags = __future__.annotations.compiler_flag if vars(self.module).get("annotations") is __future__.annotations else 0
            try:
                exec(compile(ast.Module([statement], []), str(path), "exec", flags, dont_inherit=True), vars(self.module))
            except Exception as failure:
                if not blame.is_missing(failure, request):
                    raise
                self.missing |= bound(statement)
        self.spread()
        sys.modules[self.module.__name__] = self.module

    def spread(self) -> None:
        """Count each helper and fixture that mentions a missing name as missing too."""
        helpers = [node for node in self.tree.body if isinstance(node, DEFINITIONS)]
        while spoiled := {node.name for node in helpers if mentioned(node) & self.missing} - self.missing:
            self.missing |= spoiled

    def spoils(self, name: str) -> ast.stmt | None:
        """Return the test's definition if it needs what is missing. A method also needs its class's helpers."""
        body, found = self.tree.body, None
        needs: set[str] = set()
        for part in name.split("::"):
            found = next((node for node in reversed(body) if isinstance(node, DEFINITIONS) and node.name == part), None)
            if isinstance(found, ast.ClassDef):
                body = found.body
                needs.update(*(mentioned(node) for node in body if not getattr(node, "name", "").startswith("test")))
        return found if found and (needs | mentioned(found)) & self.missing else None


def fresh_module(path: Path, error: BaseException) -> types.ModuleType:
    """Make an empty module with the name and package of the one whose import failed."""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        if frame.f_code.co_filename == str(path):
            module = types.ModuleType(frame.f_globals["__name__"])
            vars(module).update({key: frame.f_globals.get(key) for key in ("__file__", "__package__", "__spec__", "__loader__")})
            return module
    raise error


def one_by_one(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Split each import of several names, of which some may exist."""
    for node in body:
        if not isinstance(node, (ast.Import, ast.ImportFrom)):
            yield node
            continue
        for alias in node.names:
            single = copy.copy(node)
            single.names = [alias]
            yield single


def bound(node: ast.stmt) -> set[str]:
    if isinstance(node, DEFINITIONS):
        return {node.name}
    aliases = {(child.asname or child.name).partition(".")[0] for child in ast.walk(node) if isinstance(child, ast.alias)}
    return aliases | {child.id for child in ast.walk(node) if isinstance(child, ast.Name) and isinstance(child.ctx, ast.Store)}


def mentioned(node: ast.AST) -> set[str]:
    return {child.id if isinstance(child, ast.Name) else child.arg for child in ast.walk(node) if isinstance(child, (ast.Name, ast.arg))}


def asserts(node: ast.stmt) -> bool:
    words = ast.unparse(node)
    return "assert" in words or "raises" in words
