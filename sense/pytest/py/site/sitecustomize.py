"""Runs first in pytest's process and in each Python that a test starts.

It points editable installs at the checkout, has children traced, and then gives way to any other sitecustomize.
"""

from __future__ import annotations

import importlib
import os
import sys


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


def start() -> None:
    here = os.path.dirname(__file__)
    origin, root = os.environ.get("RECURVE_ORIGIN"), os.environ.get("RECURVE_ROOT")
    if origin and root and origin != root:
        redirect(origin, root)
    sys.path[:] = [path for path in sys.path if path != here]
    if root and (notes := os.environ.get("RECURVE_TRACE")):
        sys.path.insert(0, os.path.dirname(here))
        from recurve_driver import tracer

        del sys.path[0]
        tracer.follow_child(root, notes)
    this = sys.modules.pop(__name__)
    try:
        importlib.import_module(__name__)
    except ImportError:
        sys.modules[__name__] = this


start()
