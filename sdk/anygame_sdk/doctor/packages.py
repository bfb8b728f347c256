"""Checks of Python and what is installed into it."""

from __future__ import annotations

import json
import platform
import re
import sys
from importlib import metadata
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

from packaging.requirements import Requirement

from anygame_sdk.doctor import Command, Finding
from anygame_sdk.doctor.fixes import pip

_PYGAMES = ("pygame-ce", "pygame")
#: The extras that no other check covers, and what each is for.
_EXTRAS = {
    "train": "agr fit, --anchor and agr eval",
    "diffusion": "the diffusion backends and agr train",
    "cluster": "--ray in agr batch and agr dataset",
}


def python() -> Finding:
    detail = f"{platform.python_version()} at {sys.executable}"
    if wanted := unmet():
        detail += ". Some packages that anygame needs are missing or too old."
        return Finding("problem", detail, [pip("install", *wanted)])
    classifiers = "\n".join(metadata.metadata("anygame").get_all("Classifier") or [])
    tested = re.findall(r"Python :: (3\.[0-9]+)", classifiers)
    if tested and "{}.{}".format(*sys.version_info) not in tested:
        detail += f". anygame is tested on {tested[0]} to {tested[-1]}; use one of those if a package fails."
    return Finding("ok", detail)


def pygame() -> Finding:
    """The two libraries own one folder. pip installs both without a word, and removing either guts it."""
    listed = {name: found for name in _PYGAMES if (found := _installed(name))}
    afresh = [pip("uninstall", *_PYGAMES), pip("install", next(iter(listed), _PYGAMES[0]))]
    if len(listed) == 2 and len({str(found.locate_file("")) for found in listed.values()}) == 1:
        detail = "pygame and pygame-ce are both installed, and have overwritten each other's files."
        return Finding("problem", f"{detail} Remove both, and install the one that your game uses.", afresh)
    if not listed and not ((spec := find_spec("pygame")) and spec.origin):
        return Finding("optional", "Not installed. pygame games and the samples need it.", afresh[1:])
    try:
        import pygame

        pygame.Surface((1, 1))
    except Exception as error:
        cause = f"({type(error).__name__}: {error})"
        detail = f"It is listed as installed, but does not load {cause}. Removing one of pygame and pygame-ce"
        return Finding("problem", f"{detail} does that to the other.", afresh)
    name = "pygame-ce" if getattr(pygame, "IS_CE", False) else "pygame"
    if name in listed and (wanted := unmet(name)):
        return Finding("problem", f"{name} {pygame.__version__} is too old.", [pip("install", *wanted)])
    return Finding("ok", f"{name} {pygame.__version__}")


def extras() -> Finding:
    missing = {extra: commands for extra in _EXTRAS if (commands := add_extra(extra))}
    if not missing:
        return Finding("ok", ", ".join(_EXTRAS))
    lines = [f"'{extra}' is missing or too old, for {_EXTRAS[extra]}." for extra in missing]
    return Finding("optional", "\n".join(lines), list(chain(*missing.values())))


def add_extra(extra: str) -> list[Command]:
    """What is left to run for an extra. Never `anygame[extra]`: an index may have a stranger by that name."""
    if not (wanted := unmet(extra)):
        return []
    origin = json.loads(metadata.distribution("anygame").read_text("direct_url.json") or "{}")
    if "dir_info" in origin and Path(folder := url2pathname(urlparse(origin["url"]).path)).is_dir():
        wanted = [*["-e"] * origin["dir_info"].get("editable", False), f"{folder}[{extra}]"]
    return [pip("install", *wanted)]


def unmet(extra: str = "") -> list[str]:
    """What an extra, or else the base install, still needs."""
    wanted = {}
    for need in map(Requirement, metadata.requires("anygame") or []):
        applies = need.marker.evaluate({"extra": extra}) if need.marker else not extra
        found = _installed(need.name)
        if applies and not (found and need.specifier.contains(found.version, prereleases=True)):
            wanted[need.name] = f"{need.name}{need.specifier}"
    return list(wanted.values())


def _installed(name: str) -> metadata.Distribution | None:
    return next(iter(metadata.distributions(name=name)), None)
