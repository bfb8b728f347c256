"""Brings the manifest of an older `.look` file up to date.

Versions 1 and 2 state no origin or tags. Their names stood for those, and are read here and nowhere else.
"""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any, get_args

from anygame_sdk.looks.format.manifest import VERSION
from anygame_sdk.looks.look import FinishName

#: What version 3 would store for the bundled looks, by checksum, so that they need no measuring at launch.
CALIBRATIONS = Path(__file__).parents[1] / "bundled" / "calibrations.json"

_SPARE = "spare "
_TAGGED = {
    "spacecraft": {"Ship", "Saucer"},
    "niche": {"Bird", "Flag", "Key", "Ball", "Spike"},
    "points_up": {"Ship"},
}


def migrated(manifest: dict[str, Any]) -> dict[str, Any]:
    """`manifest`, as read from a file's JSON, in the newest version. It has yet to be validated."""
    if manifest["version"] >= 3:
        return manifest
    materials = manifest["materials"]
    is_modelled = any(m["name"] == "cliff" for m in materials) and not any(
        m.get("borrowed") for m in materials
    )
    return manifest | {
        "version": VERSION,
        "origin": "modelled" if is_modelled else "fitted",
        "finish": manifest["name"] if is_modelled and manifest["name"] in get_args(FinishName) else None,
        "subjects": [_subject(subject) for subject in manifest["subjects"]],
        "calibration": json.loads(CALIBRATIONS.read_bytes()).get(str(manifest.get("checksum"))),
    }


def _subject(subject: dict[str, Any]) -> dict[str, Any]:
    name, aliases = subject["name"], subject.get("aliases", ())
    is_spare = subject.get("borrowed") and name.startswith(_SPARE)
    return subject | {
        "origin": "modelled" if aliases else "fitted",
        "tags": [tag for tag, names in _TAGGED.items() if not names.isdisjoint(aliases)],
        "spare_of": name.removeprefix(_SPARE) if is_spare else "",
    }
