"""`anygame_sdk.restyle`, `.cast` and `.fit`: see docs/api.md."""

from dataclasses import dataclass, field
from pathlib import Path

from anygame_sdk.config import Config, load_config


@dataclass(frozen=True)
class Receipt:
    """What came of a restyle or a fit."""

    notes: list[str]  # sentences for the user, such as what plays each kind
    written: list[Path] = field(default_factory=list)  # the output, then a fit's preview
    job_id: str | None = None  # of a detached job, which has written nothing yet


def config_in(file: str | Path | None) -> Config | None:
    return None if file is None else load_config(file)
