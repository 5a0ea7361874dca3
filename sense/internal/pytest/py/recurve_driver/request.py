"""What recurve asks for, and the way back to it."""

from __future__ import annotations

import importlib.util
import json
import os
import sys
from collections.abc import Callable
from typing import Any


def private_encoder() -> Callable[[object], str]:
    """Load a copy of json's encoder, since the tree's code can patch the one that it imports."""
    spec: Any = importlib.util.find_spec("json.encoder")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    encode: Callable[[object], str] = module.JSONEncoder().encode
    return encode


class Request:
    """An engine.Invocation, with what the kit knows of the tree."""

    def __init__(self) -> None:
        given = json.load(sys.stdin)
        self.root, self.origin = os.environ["RECURVE_ROOT"], os.environ["RECURVE_ORIGIN"]
        self.out = sys.argv[1]
        self.paths: list[str] = given["paths"] or []
        self.skip = {(pick["file"], pick["name"]) for pick in given["skip"] or []}
        self.only = {(pick["file"], pick["name"]) for pick in given["only"] or []}
        self.trace: bool = given["trace"]
        self.canary: str = given["canary"]
        self.tests: list[str] = given["tests"] or []
        self.sources = set(given["sources"] or [])
        self.packages: dict[str, str] = given["packages"] or {}
        # pytest captures the descriptor 1, so events go to a copy of it.
        secret, channel = given["secret"], os.fdopen(os.dup(1), "w", encoding="ascii", closefd=False)
        encode = private_encoder()

        def emit(event: str, **fields: Any) -> None:
            channel.write(f"\n{secret}{encode({'event': event, **fields})}\n")
            channel.flush()

        self.emit = emit

    def relative(self, path: object) -> str:
        """Give a path from the tree's root; or "" if it is outside."""
        name = str(path) + "/"
        return name[len(self.root) + 1 : -1] or "." if name.startswith(self.root + "/") else ""
