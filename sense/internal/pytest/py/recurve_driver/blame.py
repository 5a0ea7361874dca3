"""What an exception says of a test."""

from __future__ import annotations

import builtins
import linecache
import re
import traceback

import pytest

from .request import Request

WRONG_CALL = re.compile(r"\(\) (got an unexpected keyword|takes (no|\d+|from) .*argument|missing \d+ required)")
ASSERTION = re.compile(r"\s*(assert\b|self\.assert)")


def root_cause(error: BaseException) -> BaseException:
    """Unwrap what pytest wraps around an error in a module that it imports."""
    wrapped = isinstance(error, pytest.Collector.CollectError) or type(error).__name__ == "ConftestImportFailure"
    return error.__cause__ or error if wrapped else error


def example_errors(error: BaseException) -> list[BaseException]:
    """Unwrap the failure of a doctest. An example that prints something else has failed by its own word."""
    if type(error).__name__ == "MultipleDoctestFailures":
        return [cause for failure in vars(error)["failures"] for cause in example_errors(failure)]
    if type(error).__module__ != "doctest":
        return [error]
    return [vars(error)["exc_info"][1] if "exc_info" in vars(error) else AssertionError()]


def last_place(error: BaseException, request: Request) -> tuple[str, int]:
    """Find the last line of the tree that an exception passed through. A __getattr__ only says what is missing."""
    places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_name != "__getattr__"]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno or 0))
    ours = [(request.relative(file), line) for file, line in places if request.relative(file) and "-packages/" not in file]
    return ours[-1] if ours else ("", 0)


def is_missing(error: BaseException, request: Request) -> bool:
    """Say whether the tests' own side used what does not exist, which a compiler would have refused."""
    if last_place(error, request)[0] in request.sources:
        return False
    if isinstance(error, AttributeError):  # on a builtin it is a wrong result
        owner = re.match(r"'(\w+)' object", str(error))
        return not owner or owner[1] != "NoneType" and not hasattr(builtins, owner[1])
    return isinstance(error, (ImportError, NameError, pytest.FixtureLookupError)) or isinstance(error, TypeError) and bool(WRONG_CALL.search(str(error)))


def is_assertion(error: BaseException, request: Request) -> bool:
    """Say whether a test failed by its own word. `assert f().x == 1` does, even if f returns None."""
    file, line = last_place(error, request)
    if file in request.sources:
        return False
    asserting = bool(ASSERTION.match(linecache.getline(f"{request.root}/{file}", line)))
    return asserting or isinstance(error, (AssertionError, pytest.fail.Exception))


def load_verdict(error: BaseException, request: Request) -> str:
    return "unbuilt" if last_place(error, request)[0] in request.sources else "uncompiled"


def describe(error: BaseException, request: Request) -> str:
    """Print an exception with the tree's own frames alone."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if request.relative(frame.filename) and "-packages/" not in frame.filename]
    places = [f"{request.relative(frame.filename)}:{frame.lineno}: in {frame.name}\n    {frame.line or ''}\n" for frame in frames]
    return "".join(places + traceback.format_exception_only(type(error), error)).replace(request.root + "/", "").strip()
