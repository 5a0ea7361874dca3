"""Reads Python source for recurve, with the standard library alone. It runs none of what it reads."""

from __future__ import annotations

import ast
import base64
import json
import re
import sys
import warnings
from typing import Any

from . import doctests, mutations, outline, scan, surface

GENERATED = re.compile(rb"^#.*(generated.*do not edit|@generated)", re.IGNORECASE | re.MULTILINE)


def read(file: dict[str, Any], request: dict[str, Any]) -> dict[str, Any]:
    """Return an engine.Source."""
    content = base64.b64decode(file["content"] or "")
    tree = ast.parse(content)
    functions = list(surface.functions(tree.body))
    tests, groups = surface.tests(tree, request["classes"], request["functions"])
    source: dict[str, Any] = {
        "generated": bool(GENERATED.search(content[:1000])),
        "functions": [surface.describe(name, node) for name, node in functions],
        "tests": tests,
        "groups": groups,
        "imports": sorted({part for _, module in scan.imports(tree) for part in module.split(".")}),
        "exposed": outline.exposed(tree),
        "runsExamples": b"doctest" in content and doctests.are_run_by(tree),
        "helper": not request["plugin"] and scan.is_helper(file["top"], tree),
    }
    if request["detail"]:
        for described, found in zip(source["functions"], mutations.find(content, [node for _, node in functions])):
            described["mutations"] = found
        source["facts"] = {
            **outline.outline(tree),
            "demands": {name: outline.demand(node) for name, node in functions},
            "examples": doctests.hashes(tree),
            "defines": outline.defines(tree),
            "literals": scan.literals(tree),
            "suspects": scan.suspects(file, content, tree, request["plugin"], request["tests"], request["tools"]),
        }
    return source


def main() -> None:
    warnings.simplefilter("ignore")
    sys.setrecursionlimit(5000)
    request = json.load(sys.stdin)
    sources = {}
    for file in request["files"]:
        try:
            sources[file["path"]] = read(file, request)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            sources[file["path"]] = {"error": str(error) or type(error).__name__}
    with open(sys.argv[1] + "/sources.json", "w", encoding="ascii") as out:
        out.write(json.dumps(sources))
