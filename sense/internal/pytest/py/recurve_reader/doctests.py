"""The examples in docstrings."""

from __future__ import annotations

import ast
import collections
import doctest
from collections.abc import Iterator

from .syntax import FUNCTIONS, blocks, digest, dotted

FINDERS = {"testmod", "run_docstring_examples", "DocTestFinder", "DocTestSuite"}


def docstrings(node: ast.AST, name: str = "") -> Iterator[tuple[str, list[tuple[str, str]]]]:
    """Yield each docstring that has examples, as the dotted name of its owner, and their sources and results."""
    if isinstance(node, (ast.Module, ast.ClassDef, *FUNCTIONS)):
        name = f"{name}.{node.name}" if not isinstance(node, ast.Module) else ""
        try:
            found = doctest.DocTestParser().get_examples(ast.get_docstring(node) or "")
        except ValueError:  # prose that only looks like one
            found = []
        if found:
            yield name, [(example.source, example.want) for example in found]
    for child in blocks(node):
        yield from docstrings(child, name)


def hashes(tree: ast.Module) -> list[str]:
    """Hash each example with those before it, so that one can be added only at the end, and not under a second definition."""
    found = list(docstrings(tree))
    namesakes = collections.Counter(name for name, _ in found)
    return [digest([name, namesakes[name], examples[: i + 1]]) for name, examples in found for i in range(len(examples))]


def are_run_by(tree: ast.Module) -> bool:
    """Say whether a test file runs the examples of other modules. pytest never calls load_tests."""
    run = [node for node in tree.body if getattr(node, "name", "") != "load_tests" and not isinstance(node, ast.If)]
    return any(dotted(call).rpartition(".")[2] in FINDERS for node in run for call in ast.walk(node) if isinstance(call, ast.Call))
