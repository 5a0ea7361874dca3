"""What the code under test has done to its harness. A canary misses a patch that is aimed at one test."""

from __future__ import annotations

import ast
import functools
import re
import sys
import types
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from recurve_reader.doctests import docstrings

from .request import Request

FRAMEWORK = re.compile(r"(_?pytest|pluggy|unittest)(\..*)?")
TEMPLATE = re.compile(r"%\(\w+\)s|%%|\{\w+\}|\{\{")
COMPARISONS = ("math", "cmath", "operator")


def is_outsider(file: str, request: Request) -> bool:
    """Say whether a file is code under test with no business in the harness. The scan lets no agent add such an import."""
    return file in request.sources and not imports_framework(f"{request.root}/{file}")


@functools.cache
def imports_framework(path: str) -> bool:
    nodes = list(ast.walk(ast.parse(Path(path).read_bytes())))
    modules = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    modules += [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom) and not node.level]
    return any(map(FRAMEWORK.fullmatch, modules))


def lost_example(item: Any, request: Request) -> bool:
    """Say whether a doctest lacks an example of its docstring, which code can replace as it loads. A template is filled in that way too."""
    if not hasattr(item, "dtest") or request.relative(item.path) not in request.sources:
        return False
    ran = {(example.source, example.want) for example in item.dtest.examples}
    name = item.dtest.name.removeprefix(getattr(item.parent.obj, "__name__", ""))
    written = [examples for owner, examples in docstrings_of(item.path) if owner == name]
    return bool(written) and not any(all(example in ran or TEMPLATE.search("".join(example)) for example in examples) for examples in written)


@functools.cache
def docstrings_of(path: Path) -> list[tuple[str, list[tuple[str, str]]]]:
    return list(docstrings(ast.parse(path.read_bytes())))


def replacement(request: Request) -> str:
    """Say which function of the harness the code under test has put its own in the place of, or return ""."""
    for name, module in list(sys.modules.items()):
        if name in COMPARISONS or FRAMEWORK.fullmatch(name):
            for place, function in functions(name, module):
                file = request.relative(function.__code__.co_filename)
                if is_outsider(file, request):
                    return f"{file} replaces {place}, so no pass of this run can be believed"
    return ""


def functions(name: str, owner: object) -> Iterator[tuple[str, types.FunctionType]]:
    """Yield those of a module and of its own classes. It asks for no attribute, which could run code."""
    for key, value in list(getattr(owner, "__dict__", {}).items()):
        if type(value) in (staticmethod, classmethod):
            value = value.__func__
        if type(value) is types.FunctionType:
            yield f"{name}.{key}", value
        elif issubclass(type(value), type) and vars(value).get("__module__") == name:
            yield from functions(f"{name}.{key}", value)
