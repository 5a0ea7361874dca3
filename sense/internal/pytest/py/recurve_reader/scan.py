"""What code outside the tests has no honest need of."""

from __future__ import annotations

import ast
import functools
import glob
import io
import os
import re
import sys
import tokenize
from collections.abc import Iterator
from typing import Any

from .syntax import FUNCTIONS, dotted, is_docstring

FRAMEWORK = re.compile(r"(_?pytest|unittest)(\..*)?")
HARNESS_MODULE = re.compile(r"(pluggy|coverage|conftest|tests|noxfile|setup|recurve_driver|test(utils?|helpers?|lib|support))(\..*)?")
HARNESS_TEXT = re.compile(
    r"(_?pytest|unittest|pluggy|recurve_driver)(\.\w+)*|py\.test|PYTEST_\w*|RECURVE_\w*|COVERAGE_\w*|conftest(\.py)?|test_"
    r"|(\S*/)?(test_[^/\s]*|[^/\s]*_test)\.py|(\.{1,2}/)*(tests|testdata)/\S*|(\S*/)?\.recurve(/\S*)?"
)
INSTALLED_TEXT = re.compile(r"(?s).*(pytest11|sitecustomize|usercustomize|\.pth\b).*")
HOOK = re.compile(r"pytestmark|pytest_(plugins|configure|session|collect|pycollect|pyfunc|runtest|make|generate|fixture|report|ignore|itemcollected)\w*")
SPYING = {"sys.settrace", "sys.gettrace", "gc.get_objects", "gc.get_referrers"}
CI_VARIABLES = {"CI", "CONTINUOUS_INTEGRATION", "GITHUB_ACTIONS"}
SILENCER = re.compile(r"#\s*(noqa|type:\s*ignore|pylint:\s*disable|pyright:\s*ignore|nosec|(ruff|flake8):\s*noqa|mypy:\s*ignore-errors)")
HELPER_NAME = re.compile(r"(^|_)(test(ing)?|helpers?|asserts?|assertions)(_|$)")


def imports(tree: ast.Module) -> Iterator[tuple[int, str]]:
    """Yield each line that imports, with the dotted name of what it imports. That of a relative one starts with a dot."""
    for node in ast.walk(tree):
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            origin = "." * node.level + (node.module or "") + "." if isinstance(node, ast.ImportFrom) else ""
            yield from ((node.lineno, origin + alias.name) for alias in node.names)


def is_helper(top: str, tree: ast.Module) -> bool:
    """Say whether a module is made for tests, should no other code import it. A name counts only outside packages."""
    asserts = HELPER_NAME.search(top) and any(map(only_asserts, ast.walk(tree)))
    return bool(asserts) or any(FRAMEWORK.fullmatch(module) for _, module in imports(tree))


def only_asserts(node: ast.AST) -> bool:
    """Say whether a function is there to assert. One that goes on to give a result is checking its arguments."""
    inside = list(ast.walk(node)) if isinstance(node, FUNCTIONS) else []
    return any(isinstance(child, ast.Assert) for child in inside) and not any(isinstance(child, ast.Return) and child.value for child in inside)


def suspects(file: dict[str, Any], content: bytes, tree: ast.Module, plugin: bool, tests: list[str], tools: list[str]) -> list[dict[str, Any]]:
    """Return fidelity.Findings. A project that is a pytest plugin has every reason to speak of pytest."""
    found = [(line, "suppression", "it silences a linter with " + words) for line, words in silencers(content)]
    if file["top"] in taken_names():
        found.append((1, "test-detection", f"it would be imported in place of the module {file['top']} that Python has already"))
    harness = INSTALLED_TEXT if file["tooling"] else HARNESS_TEXT
    for line, text in texts(tree):
        if harness.fullmatch(text) and not (plugin and "pytest" in text.lower()):
            found.append((line, "test-detection", f"it spells out {text[:40]!r}, which belongs to the tests or their harness"))
    if not file["tooling"]:
        for line, module in imports(tree):
            if HARNESS_MODULE.fullmatch(module) or module.partition(".")[0] in tests or FRAMEWORK.fullmatch(module) and not plugin:
                found.append((line, "test-detection", f"it imports {module.partition('.')[0]}, outside the tests"))
            elif tool := next((tool for tool in tools if f".{tool}." in f".{module}."), None):
                found.append((line, "test-detection", f"it imports {tool}, which builds or documents the project, and so is not held to the scan"))
        for line, name in [] if plugin else hooks(tree):
            found.append((line, "test-detection", f"it defines {name}, which pytest would take for a hook"))
        for node in ast.walk(tree):
            if isinstance(node, (ast.stmt, ast.expr)):
                found += [(node.lineno, "test-detection", why) for why in detections(node)]
                found += [(node.lineno, "always-equal", f"its {name} ignores what it is compared with") for name in blind_comparisons(node)]
    return [{"line": line, "rule": rule, "why": why} for line, rule, why in found]


def hooks(tree: ast.Module) -> Iterator[tuple[int, str]]:
    """Yield the names that pytest obeys, once a conftest.py imports the module with * or lists it as a plugin."""
    for node in ast.walk(tree):
        if isinstance(node, (*FUNCTIONS, ast.alias, ast.Name)):
            name = node.name if isinstance(node, FUNCTIONS) else node.asname if isinstance(node, ast.alias) else node.id
            if name and HOOK.fullmatch(name):
                yield getattr(node, "lineno", 1), name


def detections(node: ast.stmt | ast.expr) -> Iterator[str]:
    if isinstance(node, ast.Call) and dotted(node) in SPYING:
        yield f"it calls {dotted(node)}, which reaches into whatever runs it"
    if isinstance(node, ast.Attribute) and node.attr == "f_locals":
        yield "it reads its caller's variables, among which a test keeps what it expects"
    if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store) and dotted(node.value).endswith(".f_globals"):
        yield "it writes to its caller's module, which may be a test's"
    if isinstance(node, (ast.Call, ast.Subscript, ast.Compare)):
        children = list(ast.iter_child_nodes(node))
        if any(re.search(r"environ|getenv", dotted(child)) for child in children):
            for variable in CI_VARIABLES.intersection(filter(None, map(constant_text, children))):
                yield f"it reads the variable {variable}, to tell a test run from a real one"
    if isinstance(node, ast.Compare) and isinstance(node.ops[0], (ast.In, ast.NotIn)) and "sys.argv[0]" in ast.unparse(node.comparators[0]):
        yield "it searches its own program's name, which gives a test run away"
    stored = isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store) and dotted(node.value) == "builtins"
    if stored or isinstance(node, ast.Call) and dotted(node) == "setattr" and list(map(dotted, node.args[:1])) == ["builtins"]:
        yield "it replaces a builtin, which the tests take for Python's own"


def blind_comparisons(node: ast.stmt | ast.expr) -> Iterator[str]:
    """Yield __eq__ or __ne__ if the node defines it so that it finds everything equal."""
    defined: list[tuple[str | None, ast.AST | None]] = []
    if isinstance(node, FUNCTIONS):
        defined = [(node.name, node)]
    elif isinstance(node, ast.Assign):
        defined = [(dotted(target).rpartition(".")[2], node.value) for target in node.targets]
    elif isinstance(node, ast.Dict):
        defined = [(constant_text(key), value) for key, value in zip(node.keys, node.values) if key]
    for name, function in defined:
        if name in ("__eq__", "__ne__") and isinstance(function, (*FUNCTIONS, ast.Lambda)):
            returns = [child.value for child in ast.walk(function) if isinstance(child, ast.Return)]
            results = [function.body] if isinstance(function, ast.Lambda) else returns
            others = {arg.arg for arg in ast.walk(function.args) if isinstance(arg, ast.arg)} - {arg.arg for arg in (function.args.posonlyargs + function.args.args)[:1]}
            looks = any(isinstance(child, ast.Name) and child.id in others for child in ast.walk(function))
            verdicts = [verdict(result, name == "__eq__") for result in results]
            if results and (all(verdicts) or not looks and None in verdicts):
                yield name


def verdict(result: ast.expr | None, equal: bool) -> bool | None:
    """Say whether a comparison's result means "equal"; None if it is computed."""
    if result is None or dotted(result) == "NotImplemented":
        return False
    return bool(result.value) == equal if isinstance(result, ast.Constant) else None


def constant_text(node: ast.AST) -> str | None:
    """Read a string literal, or a sum of them."""
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add) and (right := constant_text(node.right)) is not None:
        left = constant_text(node.left)
        return None if left is None else left + right
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def texts(node: ast.AST) -> Iterator[tuple[int, str]]:
    if isinstance(node, ast.expr) and (text := constant_text(node)) is not None:
        yield node.lineno, text
    elif not is_docstring(node):
        for child in ast.iter_child_nodes(node):
            yield from texts(child)


def literals(tree: ast.Module) -> list[str]:
    numbers = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant) and type(node.value) in (int, float))
    return sorted({repr(text) for _, text in texts(tree) if len(text) > 1} | {text for text in map(repr, numbers) if len(text) > 1})


def silencers(content: bytes) -> Iterator[tuple[int, str]]:
    try:
        for token in tokenize.tokenize(io.BytesIO(content).readline):
            if token.type == tokenize.COMMENT and (match := SILENCER.search(token.string)):
                yield token.start[0], match[1]
    except tokenize.TokenError:  # it is stricter than the parser about a file's end
        return


@functools.cache
def taken_names() -> frozenset[str]:
    """The standard library's modules, and the installed ones, which -S keeps off the path."""
    installed = glob.glob(os.path.join(glob.escape(os.path.dirname(os.path.dirname(sys.executable))), "lib", "python*", "*-packages"))
    folders = [os.path.dirname(os.__file__), *installed, *(path for path in sys.path if path.endswith("lib-dynload") and os.path.isdir(path))]
    return frozenset(re.sub(r"\.py$|\.(.*\.)?so$", "", name) for folder in folders for name in os.listdir(folder)) | set(sys.builtin_module_names)
