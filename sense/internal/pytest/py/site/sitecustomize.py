"""Runs first in pytest's process and in each Python that a test starts.

It points editable installs at the checkout, has children traced, and then gives way to any other sitecustomize.
It imports next to nothing, since a test may watch what its child imports.
"""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any


def redirect(origin: str, root: str) -> None:
    """With no sandbox the checkout is at root, and an editable install still leads to the user's work tree, origin."""

    def moved(path: str) -> str:
        real = os.path.realpath(path)
        ours = os.path.isabs(path) and (real + "/").startswith(origin + "/") and not real.startswith(root + "/") and "-packages" not in real
        return root + real[len(origin) :] if ours else path

    sys.path[:] = map(moved, sys.path)
    for name, finder in list(sys.modules.items()):
        if name.startswith("__editable__"):  # setuptools
            mapping, namespaces = getattr(finder, "MAPPING", {}), getattr(finder, "NAMESPACES", {})
            mapping.update({package: moved(path) for package, path in mapping.items()})
            namespaces.update({package: list(map(moved, paths)) for package, paths in namespaces.items()})


def follow() -> None:
    """Note the lines of the tree's functions that this child of a test runs. Each is written at once, since a worker is often killed."""
    root, notes = os.environ.get("RECURVE_ROOT", ""), os.environ.get("RECURVE_TRACE")
    if not root or not notes:
        return
    create, write, close = os.open, os.write, os.close  # the child may replace them
    in_function = 0x2  # inspect.CO_NEWLOCALS
    ours: dict[str, str] = {}
    ran: set[tuple[int, str]] = set()

    def on_call(frame: FrameType, event: str, arg: object) -> Any:
        name = frame.f_code.co_filename
        if name not in ours:
            real = os.path.realpath(name) if name[:1] != "<" and "-packages/" not in name else ""
            ours[name] = real if real.startswith(root + "/") else ""
        return on_line if ours[name] and frame.f_code.co_flags & in_function else None

    def on_line(frame: FrameType, event: str, arg: object) -> Any:
        line, file = place = frame.f_lineno or 0, ours[frame.f_code.co_filename]
        if place not in ran:
            ran.add(place)
            try:
                out = create(f"{notes}.child", os.O_WRONLY | os.O_CREAT | os.O_APPEND)
                write(out, f"{line} {file}\0".encode(errors="replace"))
                close(out)
            except OSError:  # it has outlived its job, or given up its rights
                pass
        return on_line

    sys.settrace(on_call)


def start() -> None:
    here = os.path.dirname(__file__)
    origin, root = os.environ.get("RECURVE_ORIGIN"), os.environ.get("RECURVE_ROOT")
    if origin and root and origin != root:
        redirect(origin, root)
    sys.path[:] = [path for path in sys.path if path != here]
    follow()
    os.register_at_fork(after_in_child=follow)
    this = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = this


start()
