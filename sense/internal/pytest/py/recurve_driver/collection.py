"""The pytest plugin that reports how each file loads, and chooses the tests."""

from __future__ import annotations

from collections.abc import Callable, Generator, Sequence
from typing import Any

import pytest

from . import blame, repair
from .request import Request


def identify(item: pytest.Item, request: Request) -> dict[str, Any]:
    """Give the file, name and case of a test's events."""
    full = item.nodeid.partition("::")[2] or item.name
    name = full.partition("[")[0]
    file = request.relative(item.path)
    return {"file": file, "name": name, "case": full if full != name else "", "inline": file in request.sources and not isinstance(item, pytest.Function)}


class Collection:
    def __init__(self, request: Request, switch: Callable[[str, str], None]) -> None:
        self.request, self.switch = request, switch
        self.faults: dict[str, str] = {}  # of the files that loaded only in part
        self.repairs: dict[str, repair.Repair] = {}

    @pytest.hookimpl(hookwrapper=True)
    def pytest_load_initial_conftests(self, early_config: pytest.Config) -> Generator[None, Any, None]:
        early_config.known_args_namespace.cov_source = []  # or the tracer of pytest-cov would take the place of ours
        outcome = yield
        if outcome.excinfo:
            error = blame.root_cause(outcome.excinfo[1])
            self.request.emit("fault", verdict=blame.load_verdict(error, self.request), output=blame.describe(error, self.request))

    @pytest.hookimpl(tryfirst=True, specname="pytest_make_collect_report")
    def pytest_leave_out_file(self, collector: pytest.Collector) -> pytest.CollectReport | None:
        skipped = (self.request.relative(collector.path), "") in self.request.skip
        return pytest.CollectReport(collector.nodeid, "passed", None, []) if skipped else None

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, None]:
        file = self.request.relative(collector.path)
        is_file = bool(file) and isinstance(collector, pytest.File) and (file, "") not in self.request.skip
        if is_file:
            self.request.emit("load", file=file)
            self.switch(file, "")
        outcome = yield
        if outcome.excinfo or not file:
            return
        report = outcome.get_result()
        if is_file:
            self.switch("", "")
        if report.passed:
            fault = {}
        elif report.skipped:
            fault = {"verdict": "skipped", "output": str(report.longrepr[-1])}
        else:
            fault = self.explain(collector, file, report)
            if file in self.repairs and type(collector) is pytest.Module:
                outcome.force_result(pytest.CollectReport(collector.nodeid, "passed", None, list(collector.collect())))
        if fault and collector.path.is_dir():
            for test in self.request.tests:
                if file == "." or test.startswith(file + "/"):
                    self.request.emit("loaded", file=test, **fault)
        elif fault or is_file:
            self.request.emit("loaded", file=file, **fault)

    def explain(self, collector: pytest.Collector, file: str, report: Any) -> dict[str, str]:
        """Say why a collector failed, and repair its module if that only uses what does not exist."""
        excinfo = getattr(getattr(report, "call", None), "excinfo", None)
        if excinfo is None:
            self.faults[file] = report.longreprtext
            return {"verdict": "uncompiled", "output": report.longreprtext}
        error = blame.root_cause(excinfo.value)
        self.faults[file] = blame.describe(error, self.request)
        if type(collector) is pytest.Module and blame.is_missing(error, self.request):
            try:
                repaired = repair.Repair(collector.path, error, collector.config, self.request)
                collector.obj = repaired.module
                collector.own_markers.extend(mark.mark for mark in as_list(getattr(repaired.module, "pytestmark", [])))
                self.repairs[file] = repaired
            except (Exception, pytest.skip.Exception):  # the first error stands for the whole file
                pass
        return {"verdict": blame.load_verdict(error, self.request), "output": self.faults[file]}

    def pytest_deselected(self, items: Sequence[pytest.Item]) -> None:
        """Report each test once, since it may have thousands of cases."""
        for item in {item.nodeid.partition("[")[0]: item for item in items}.values():
            self.request.emit("end", **identify(item, self.request) | {"case": ""}, verdict="skipped", output="pytest's configuration deselects it")

    @pytest.hookimpl(hookwrapper=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> Generator[None, Any, None]:
        yield
        named = [(item, identify(item, self.request)) for item in items]
        items[:] = [item for item, at in named if not self.set_aside(at) and self.wanted(at)]

    def wanted(self, at: dict[str, Any]) -> bool:
        names = {(at["file"], at["name"]), (at["file"], at["case"] or at["name"])}
        return not names & self.request.skip and (not self.request.only or bool(names & self.request.only))

    def set_aside(self, at: dict[str, Any]) -> bool:
        """Report a test that needs what is missing, rather than run it."""
        repaired = self.repairs.get(at["file"])
        definition = repaired.spoils(at["name"]) if repaired else None
        if definition:
            self.request.emit("end", **at, verdict="uncompiled", collateral=not repair.asserts(definition), output=self.faults[at["file"]])
        return definition is not None


def as_list(marks: Any) -> list[Any]:
    return list(marks) if isinstance(marks, (list, tuple)) else [marks]
