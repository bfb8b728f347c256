"""One video's scores and their evidence, and the file that holds them."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, StringConstraints, ValidationError

from anygame_sdk.outputs import claim, whole_file
from anygame_server.evaluation.detection import EvaluationError

State = Literal["found", "missing", "flat", "overstays", "hidden", "studied"]


class Still(BaseModel):
    """The game's picture beside the video's, with boxes drawn on them."""

    frame: int
    note: str
    jpeg: Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9+/=]*$")]  # base64


class EntityResult(BaseModel):
    id: int
    kind: str
    lasting: bool  # false for a short-lived one, which the main scores leave out
    temporal_match: float
    arrival: int  # frames
    onset: int | None
    on_time: bool
    timeline: list[tuple[State, int, int]]  # from a frame, up to but not including another
    worst: Still | None = None


class Result(BaseModel):
    version: Literal[1] = 1
    detector: str
    frames: int
    fps: float
    calibration_frames: list[int]
    scores: dict[str, float | None]
    notes: list[str]  # what a reader of the scores should know
    entities: list[EntityResult]  # worst first
    worst_frames: list[Still]

    def save(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Without `overwrite`, it replaces only a file that anygame wrote and nobody has changed."""
        with claim(path, overwrite=overwrite), whole_file(path) as scratch:
            scratch.write_text(self.model_dump_json(), encoding="utf-8")

    @classmethod
    def load(cls, path: str | Path) -> Result:
        try:
            return cls.model_validate_json(Path(path).read_bytes())
        except OSError as error:
            raise EvaluationError(f"Cannot read {path}: {error.strerror}.") from None
        except ValidationError:
            raise EvaluationError(f"{path} is not a version 1 result. Score the video again.") from None
