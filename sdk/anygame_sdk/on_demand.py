"""A package's names that are imported on first use, so that a program pays only for what it needs."""

import importlib
from collections.abc import Callable
from typing import Any


def on_demand(package: str, **modules: str) -> Callable[[str], Any]:
    """A `__getattr__` for `package`. `modules` gives each name's module within it."""

    def find(name: str) -> Any:
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{package}.{modules[name]}"), name)

    return find
