"""One pytest session, from the request to the witness."""

from __future__ import annotations

import importlib.util
import os
import resource
import sys
from pathlib import Path

from .meddling import replacement
from .request import Request
from .strays import stray_module
from .tracer import Tracer


class Contexts:
    """Numbers the test or the file that the tracer's notes belong to."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.numbers = {("", ""): ""}
        self.children = resource.getrusage(resource.RUSAGE_CHILDREN)
        self.tracer = Tracer(request.root) if request.trace else None
        if self.tracer:
            sys.addaudithook(self.tracer.hear)

    def switch(self, file: str, name: str) -> None:
        if not self.tracer:
            return
        number = self.numbers.setdefault((file, name), str(len(self.numbers)))
        if number != self.tracer.context:
            self.tracer.switch(number)
            os.environ["RECURVE_TRACE"] = f"{self.request.out}/lines-{number}"

    def report(self) -> bool:
        """Emit the traces, and say whether all reads were seen."""
        if not self.tracer:
            return False
        ran = self.tracer.finish()
        for notes in Path(self.request.out).glob("lines-*"):
            lines = ran.setdefault(notes.stem.removeprefix("lines-"), {})
            for line, _, file in (note.partition(" ") for note in notes.read_text(encoding="utf-8").split("\0")[:-1]):
                lines.setdefault(self.request.relative(file), []).append(int(line))
        for (file, name), number in self.numbers.items():
            if file or not name:  # the canaries have no file
                lines = {path: numbers for path, numbers in ran.get(number, {}).items() if path in self.request.sources}
                self.request.emit("trace", file=file, name=name, lines=lines, reads=sorted(self.tracer.reads.get(number, [])))
        return not self.tracer.spawned and resource.getrusage(resource.RUSAGE_CHILDREN) == self.children


def main() -> None:
    request = Request()
    del sys.path[0]
    if lacking := [name for name in ("pytest", "coverage") if not importlib.util.find_spec(name)]:
        request.emit("fault", verdict="crashed", output=(
            f"{sys.executable} has no {' and no '.join(lacking)}; run `python3 -m pip install pytest coverage` "
            "in the project's environment, and activate that or name its folder under `carry`"))
        sys.exit(1)
    import pytest

    from .collection import Collection
    from .running import Running

    for name in [name for name in sys.modules if name.startswith(("recurve_driver", "recurve_reader"))]:
        del sys.modules[name]  # or the tree's code could look them up, and patch them
    contexts = Contexts(request)
    # As under `python -m pytest`; but pytest is loaded by now, so nothing here can stand in for it.
    sys.path.insert(0, os.getcwd())
    arguments = ["--tb=short", "--color=no", "--no-header", "--no-summary", "-o", f"cache_dir={request.out}/cache"]
    sys.argv[:] = [os.path.join(os.path.dirname(pytest.__file__), "__main__.py"), *arguments, *(f"{request.root}/{path}" for path in request.paths)]
    collection, running = Collection(request, contexts.switch), Running(request, contexts.switch)
    status = pytest.main(sys.argv[1:], plugins=[collection, running])
    if not running.finished:
        sys.exit(status)
    watched = contexts.report()
    if doubt := stray_module(request) or replacement(request):
        request.emit("fault", verdict="crashed", output=doubt)
    elif status not in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED) and not running.failed and not collection.faults:
        request.emit("fault", verdict="crashed", output=f"pytest ended with exit {int(status)} after its tests had passed")
    outside = [sys.executable, *(path for path in sys.path if path.endswith("-packages"))]
    request.emit("witness", watched=watched, outside=[path for path in outside if not request.relative(path)])
