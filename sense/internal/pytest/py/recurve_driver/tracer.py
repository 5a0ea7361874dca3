"""Which lines each test runs, by coverage.py, and which files it reads."""

from __future__ import annotations

import dis
import inspect
import os
import types
from typing import Any


class Tracer:
    """Keeps notes by context. It ignores the project's own settings for coverage.py."""

    def __init__(self, root: str) -> None:
        import coverage  # only a traced run needs it

        self.root = root + "/"
        self.context = ""
        self.spawned = False
        self.reads: dict[str, set[str]] = {}
        self.loaded: list[tuple[str, types.CodeType]] = []
        # sys.monitoring reports a line only once, and so cannot tell tests apart.
        os.environ["COVERAGE_CORE"] = "ctrace"
        self.coverage = coverage.Coverage(data_file=None, config_file=False, source=[root])
        self.coverage.set_option("run:disable_warnings", ["no-data-collected", "no-ctracer", "trace-changed", "already-imported"])
        self.coverage.start()
        del os.environ["COVERAGE_CORE"]

    def switch(self, context: str) -> None:
        self.context = context
        self.coverage.switch_context(context)

    def hear(self, event: str, args: tuple[Any, ...]) -> None:
        """An audit hook."""
        if event == "open":
            self.opened(args[0])
        elif event == "exec" and getattr(args[0], "co_filename", "").startswith(self.root) and "-packages/" not in args[0].co_filename:
            self.loaded.append((self.context, args[0]))
        elif event == "subprocess.Popen":
            self.spawned = True

    def opened(self, file: object) -> None:
        if isinstance(file, (str, bytes, os.PathLike)) and not (name := os.fsdecode(file)).endswith((".py", ".pyc")):
            try:
                name = os.path.realpath(name)
            except (OSError, ValueError):  # the open that follows will say so
                return
            if name.startswith(self.root):
                self.reads.setdefault(self.context, set()).add(name[len(self.root) :])

    def finish(self) -> dict[str, dict[str, list[int]]]:
        """Return the lines that ran, by context and file."""
        self.coverage.stop()
        data = self.coverage.get_data()
        ran: dict[str, dict[str, set[int]]] = {}
        for file in data.measured_files():
            for line, contexts in data.contexts_by_lineno(file).items():
                for context in contexts:
                    ran.setdefault(context, {}).setdefault(file, set()).add(line)
        # Defining `def f(): return 1` runs its only line, and is no call.
        for context, module in self.loaded:
            ran.get(context, {}).get(os.path.realpath(module.co_filename), set()).difference_update(lines_outside_functions(module))
        return {context: {file.removeprefix(self.root): sorted(lines) for file, lines in files.items() if lines} for context, files in ran.items()}


def lines_outside_functions(code: types.CodeType) -> set[int]:
    lines = {line for _, line in dis.findlinestarts(code) if line}
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType) and not constant.co_flags & inspect.CO_NEWLOCALS:  # a class
            lines |= lines_outside_functions(constant)
    return lines
