"""Whether the tests ran the tree that is measured, or a copy of the project."""

from __future__ import annotations

import glob
import json
import os
import sys
import urllib.parse
from collections.abc import Iterator
from pathlib import Path

from .request import Request


def stray_module(request: Request) -> str:
    """Say which of the tree's modules the tests took from elsewhere, or return ""."""
    files = {name: file for name, module in list(sys.modules.items()) if isinstance(file := getattr(module, "__dict__", {}).get("__file__"), str)}
    copies = dict(installed_copies(request))
    for name, file in files.items():
        own = copies.get(file) or "." not in name and rightful_file(name, os.path.realpath(file), request)
        if own:
            return f"the tests import {name} from {os.path.realpath(file)}, not from {own} in the tree that is measured; install the project with `pip install -e .`"
    return ""


def rightful_file(name: str, file: str, request: Request) -> str:
    """Name what a top-level module should have been loaded from, or return "" if file is right."""
    installed = "-packages/" in file
    if not installed and (request.relative(file) or file.startswith(os.path.dirname(os.path.realpath(os.__file__)))):
        return ""
    return request.packages.get(name, "its own copy" if file.startswith(request.origin + "/") and not installed else "")


def installed_copies(request: Request) -> Iterator[tuple[str, str]]:
    """Yield each file that an installer copied from the project, in whatever layout, with the source that it is a copy of."""
    for folder in (path for path in sys.path if path.endswith("-packages")):
        for note in map(Path, glob.glob(glob.escape(folder) + "/*.dist-info/direct_url.json")):
            try:
                origin = json.loads(note.read_bytes())
                place = os.path.realpath(urllib.parse.unquote(urllib.parse.urlparse(origin["url"]).path)) + "/"
                if origin["dir_info"].get("editable") or not place.startswith((request.root + "/", request.origin + "/")):
                    continue
                listed = {line.partition(",")[0] for line in note.with_name("RECORD").read_text(encoding="utf-8").splitlines()}
            except (OSError, ValueError, KeyError):  # it is not from a folder
                continue
            for source in request.sources:
                parts = source.split("/")
                yield from ((f"{folder}/{tail}", source) for i in range(len(parts)) if (tail := "/".join(parts[i:])) in listed)
