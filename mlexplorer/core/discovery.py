"""Finds learners, views and commands by their files, so that adding one edits no list."""

import importlib
import pkgutil
from types import ModuleType
from typing import Any


def modules_in(package: str) -> list[ModuleType]:
    found = pkgutil.walk_packages(importlib.import_module(package).__path__, f"{package}.")
    return [importlib.import_module(module.name) for module in found]


def classes_in(package: str, base: type) -> list[Any]:
    """The subclasses of `base` that state a `rank` of their own, in that order."""
    classes = [
        member
        for module in modules_in(package)
        for member in vars(module).values()
        if isinstance(member, type) and member.__module__ == module.__name__ and issubclass(member, base)
    ]
    return sorted((member for member in classes if "rank" in vars(member)), key=lambda member: vars(member)["rank"])
