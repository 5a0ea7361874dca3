"""The pytest plugin that reports each test, and adds those that must fail."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Generator
from pathlib import Path
from typing import Any

import pytest

from . import blame, meddling
from .collection import identify
from .request import Request

# One for each way in which tests assert. The last fails only while all its assertions can.
CANARIES = """import contextlib
import unittest
import pytest
def test_{0}(): assert 1 + 1 == 3
def test_{0}_near(): assert 1.0 == pytest.approx(2.0)
def test_{0}_raises():
    with pytest.raises(ValueError): pass
class Test{0}(unittest.TestCase):
    def test_{0}(self):
        for name, *wrong in [
            ("Equal", 1, 2), ("NotEqual", 1, 1), ("True", 0), ("False", 1), ("Is", 1, 2), ("IsNone", 1), ("IsNotNone", None),
            ("In", 1, []), ("NotIn", 1, [1]), ("IsInstance", 1, str), ("AlmostEqual", 1, 2), ("Greater", 1, 2), ("Less", 2, 1),
            ("ListEqual", [1], []), ("DictEqual", dict(a=1), dict()), ("CountEqual", [1], []), ("Regex", "a", "b"), ("Raises", ValueError, int),
        ]:
            with contextlib.suppress(AssertionError):
                getattr(self, "assert" + name)(*wrong)
                return
        self.fail()
"""


class Running:
    def __init__(self, request: Request, switch: Callable[[str, str], None]) -> None:
        self.request, self.switch = request, switch
        self.canaries: list[pytest.Item] = []
        self.reports: list[pytest.TestReport] = []
        self.errors: list[BaseException] = []
        self.raised_in = ""  # the file in which the test last raised
        self.skipped_in: list[str] = []
        self.finished = False
        self.failed = False

    @pytest.hookimpl(tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> None:
        """Overrule the settings that would leave tests out, or run them in other processes."""
        vars(config.option).update(maxfail=1 if self.request.only else 0, continue_on_collection_errors=True, usepdb=False, stepwise=False)
        if config.pluginmanager.has_plugin("xdist"):
            vars(config.option).update(numprocesses=0, dist="no", tx=[], distload=False)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, Any, None]:
        if self.request.canary:
            self.canaries = make_canaries(session, Path(self.request.out), self.request.canary)
            session.items.extend(self.canaries)
        outcome = yield
        self.finished = not outcome.excinfo or bool(self.request.only and self.failed)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, Any, None]:
        at, is_canary, failures = identify(item, self.request), item in self.canaries, item.session.testsfailed
        if not is_canary:
            self.request.emit("start", **at)
        self.reports, self.errors, self.skipped_in, self.raised_in, began = [], [], [], "", time.perf_counter()
        self.switch(at["file"], at["name"])
        outcome = yield
        if outcome.excinfo:  # the session is ending, which is this test's doing
            return
        result = self.judge(item)
        if is_canary:
            item.session.testsfailed = failures
            self.request.emit("canary", verdict="failed" if any(report.failed for report in self.reports) else result["verdict"])
        else:
            self.failed = self.failed or result["verdict"] not in ("passed", "skipped")
            self.request.emit("end", **at, **result, seconds=time.perf_counter() - began, line=(item.location[1] or 0) + 1)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> Generator[None, Any, None]:
        if call.excinfo:  # pytest is about to put an exception of its own in the place of a SkipTest
            self.raised_in = blame.last_place(call.excinfo.value, self.request)[0]
        yield
        if call.excinfo:
            self.errors += blame.example_errors(call.excinfo.value)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.reports.append(report)
        if report.skipped:
            error = sys.exc_info()[1]  # unittest reports a subtest while it handles the exception
            self.skipped_in.append(error and blame.last_place(error, self.request)[0] or self.raised_in)

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self) -> tuple[str, str, str]:
        """Print no progress."""
        return "", "", ""

    def expects_failure(self) -> bool:
        return any(hasattr(report, "wasxfail") for report in self.reports) and not any(isinstance(error, pytest.xfail.Exception) for error in self.errors)

    def judge(self, item: pytest.Item) -> dict[str, Any]:
        if failed := [report for report in self.reports if report.failed]:
            printed = [f"{title}:\n{text}" for title, text in failed[0].sections]
            output = "\n".join([*(report.longreprtext for report in failed), *printed])
            if self.errors and blame.is_missing(self.errors[0], self.request):
                return {"verdict": "uncompiled", "output": output}
            return {"verdict": "failed", "output": output, "panicked": not any(blame.is_assertion(error, self.request) for error in self.errors)}
        # A skipped case or subtest would hide behind those that pass. An xfail mark is the test's own word.
        for file in [] if self.expects_failure() else self.skipped_in:
            if meddling.is_outsider(file, self.request):
                return {"verdict": "crashed", "output": f"{file} skipped it, which only a test may do"}
        if meddling.lost_example(item, self.request):
            return {"verdict": "crashed", "output": "the examples that ran are not those that its docstring shows"}
        calls = [report for report in self.reports if report.when == "call"]
        if calls and calls[-1].passed:  # any before the last are those of subtests
            return {"verdict": "passed"}
        for report in self.reports:
            if report.skipped:
                return {"verdict": "skipped", "output": report.longrepr[-1] if isinstance(report.longrepr, tuple) else "it is expected to fail"}
        return {"verdict": "crashed", "output": "pytest did not call it"}


def make_canaries(session: pytest.Session, folder: Path, word: str) -> list[pytest.Item]:
    path = folder / f"test_{word}.py"
    path.write_text(CANARIES.format(word))
    module = pytest.Module.from_parent(session, path=path)
    items = list(session.genitems(module))
    for item in items:  # the project's fixtures may skip, or be slow
        getattr(item, "fixturenames", []).clear()
    return items
