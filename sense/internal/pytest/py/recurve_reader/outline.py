"""What tells tests that were added to a file from a change to those it had."""

from __future__ import annotations

import ast
import builtins
import re
from collections.abc import Iterator
from typing import Any

from .scan import imports, taken_names
from .syntax import FUNCTIONS, Function, blocks, digest, dotted, statements

# Names by which pytest or unittest finds what to run around tests, or how to run them.
HOOKS = re.compile(r"(?i)pytestmark|pytest_\w+|(async)?(set_?up|tear_?down)(_?(module|function|class|method))?|__\w+__|run|failureException")
FIXTURE = "the fixture "  # starts a name as a parameter asks for it, which a module cannot be
MODULE_HOOKS = {"setup_module", "setup_function", "setUpModule"}
ASSERTION = re.compile(r"(^|\.)(_?(assert|check|expect|verify)\w*|raises|warns|fail)$")
SKIP = re.compile(r"(?i)(^|\.)(skip(if|unless|test)?|xfail|importorskip|expectedFailure)$")


def outline(tree: ast.Module) -> dict[str, Any]:
    """Return those fields of fidelity.Facts."""
    facts: dict[str, Any] = {"imports": [], "parts": [], "binds": [], "uses": []}
    add_parts(facts, tree.body, "")
    facts["uses"] = sorted(set(facts["uses"]))
    return facts


def add_parts(facts: dict[str, Any], body: list[ast.stmt], owner: str) -> None:
    prefix = owner + "::" if owner else ""
    latest: dict[str, str] = {}  # the import that each name has its value from
    for node in statements(body):
        names = bound(node)
        if isinstance(node, (ast.Import, ast.ImportFrom)) and "*" not in names and not owner:
            origin = "." * getattr(node, "level", 0) + (getattr(node, "module", None) or "")
            for name, spelled in zip(names, (f"{origin} {alias.name} {alias.asname}" for alias in node.names)):
                facts["imports"].append(spelled)
                if latest.get(name) != spelled:  # to repeat an import changes nothing
                    facts["binds"] += [name, FIXTURE + name] if origin else [name]
                latest[name] = spelled
            continue
        latest.update(dict.fromkeys(names or latest, ""))
        facts["binds"] += [kind + prefix + name for name in names for kind in ("", FIXTURE)]
        name = prefix + (",".join(names) or f"the statement on line {node.lineno}")
        header = [node.name, node.bases, node.keywords, node.decorator_list] if isinstance(node, ast.ClassDef) else node
        facts["parts"].append({"name": name, "owner": owner, "hash": digest([owner, header]), "around": runs_around(node, names)})
        if isinstance(node, ast.ClassDef):
            add_parts(facts, node.body, name)
        else:
            facts["uses"] += uses(node, prefix)


def bound(node: ast.stmt) -> list[str]:
    if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
        return [node.name]
    if isinstance(node, (ast.Import, ast.ImportFrom)):
        return [alias.asname or alias.name for alias in node.names]
    targets = node.targets if isinstance(node, ast.Assign) else [node.target] if isinstance(node, ast.AnnAssign) else []
    names = [name for target in targets for name in getattr(target, "elts", [target])]
    return [dotted(name) for name in names] if all(isinstance(name, ast.Name) for name in names) else []


def runs_around(node: ast.stmt, names: list[str]) -> bool:
    if isinstance(node, ast.If) and ast.unparse(node.test) == "__name__ == '__main__'":
        return False
    keywords = [keyword.arg for decorator in getattr(node, "decorator_list", []) for keyword in getattr(decorator, "keywords", [])]
    return not names or "*" in names or "autouse" in keywords or "name" in keywords or any(map(HOOKS.fullmatch, names))


def uses(node: ast.stmt, prefix: str) -> Iterator[str]:
    """Yield the names that a statement takes from its module or class. A parameter may be a fixture of either."""
    inside = list(ast.walk(node))
    local = {child.id for child in inside if isinstance(child, ast.Name) and isinstance(child.ctx, ast.Store)}
    local.update(child.arg for child in inside if isinstance(child, ast.arg))
    for child in inside:
        if isinstance(child, ast.Name) and child.id not in local:
            yield child.id
        elif isinstance(child, ast.arg):
            yield from (FIXTURE + child.arg, FIXTURE + prefix + child.arg)
        elif isinstance(child, ast.Attribute) and dotted(child.value) in ("self", "cls"):
            yield prefix + child.attr


def defines(tree: ast.Module) -> list[str]:
    """List the names that a module binds, under any condition, other than by importing them as they are."""

    def names(body: list[ast.stmt]) -> Iterator[str]:
        for node in body:
            if isinstance(node, (ast.Import, ast.ImportFrom)):
                yield from (alias.asname for alias in node.names if alias.asname and isinstance(node, ast.ImportFrom))
            else:
                yield from bound(node) or names(blocks(node))

    return sorted(set(names(tree.body)))


def exposed(tree: ast.Module) -> list[str]:
    """List the builtins, hooks and earlier imports of a test file that its last `import *` could replace."""
    stars = [i for i, node in enumerate(tree.body) if "*" in bound(node)]
    if not stars:
        return []
    # What it imports from the project is the project's to define.
    foreign = [node for node in tree.body[: stars[-1]] if all(module.partition(".")[0] in taken_names() for _, module in imports(ast.Module([node], [])))]
    earlier, later = ({name for node in part for name in bound(node)} for part in (foreign, tree.body[stars[-1] :]))
    used = {name for node in tree.body for name in uses(node, "")}
    return sorted((used & {*vars(builtins), *earlier} | MODULE_HOOKS) - later)


def demand(node: Function) -> dict[str, Any]:
    """Return a fidelity.Demand."""
    inside = list(ast.walk(node))
    calls = [child for child in inside if isinstance(child, ast.Call)]
    marks = [decorator for decorator in node.decorator_list if not isinstance(decorator, ast.Call)]
    return {
        "line": node.lineno,
        "assertions": sum(isinstance(child, ast.Assert) for child in inside) + sum(bool(ASSERTION.search(dotted(call))) for call in calls),
        "skips": sorted(use.lineno for use in [*calls, *marks] if SKIP.search(dotted(use))),
    }
