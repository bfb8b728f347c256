"""Scoring one video against the clip that it was rendered from."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence

import numpy as np
from PIL import Image, ImageOps

from anygame_sdk.clip import Clip
from anygame_sdk.extras import require_extra
from anygame_sdk.frame import Array, Frame
from anygame_sdk.frame.passes.coverage import Coverage
from anygame_sdk.lazy import Lazy
from anygame_sdk.video.reading import Pictures
from anygame_server.backend import Progress
from anygame_server.evaluation import evidence
from anygame_server.evaluation.detection import Detector, EvaluationError
from anygame_server.evaluation.histories import EntityHistory, read_histories
from anygame_server.evaluation.matching import Matches, match_frames
from anygame_server.evaluation.metrics import entity_scores
from anygame_server.evaluation.picture_scores import PictureScores
from anygame_server.evaluation.presence import overlaid, presence
from anygame_server.evaluation.result import Result
from anygame_server.evaluation.shadows import without_overlays, without_shadows
from anygame_server.evaluation.unrendered import FlatTest


def evaluate(
    clip: Clip,
    pictures: Sequence[Array],
    *,
    truth: Sequence[Array] | None = None,
    detector: Detector | None = None,
    lpips: bool = False,
    stills: bool = True,
    on_progress: Progress = lambda stage, share: None,
) -> Result:
    """Score uint8 RGB pictures, one for each frame. `truth`, or the clip's target pass, adds PSNR and SSIM.

    The floor is the result for the true finished pictures. Without `stills`, no worst frames are kept.
    """
    require_extra("Scoring a video", "train")
    video = _AtFrameSize(clip, pictures)
    if truth is None and "target" in clip[0].stored and "target" in clip[-1].stored:
        truth = Lazy(lambda index: _target(clip, index), range(len(clip)))
    finished = None if truth is None else _AtFrameSize(clip, truth)
    if lpips and finished is None:
        raise EvaluationError("LPIPS compares a video with the true finished one. Give that with --floor.")
    picture_scores = PictureScores(lpips)
    if detector is None:
        from anygame_server.evaluation.calibrated.detector import CalibratedDetector

        detector = CalibratedDetector()
    matches = _watch(clip, video, finished, detector, picture_scores, on_progress)
    histories = evidence.worst_first(read_histories(matches))
    entities = [evidence.describe(history, matches) for history in histories]
    worst_frames, close_ups = evidence.take_stills(matches, histories, clip, video) if stills else ([], {})
    return Result(
        detector=detector.name,
        frames=len(clip),
        fps=clip.fps,
        calibration_frames=np.flatnonzero(~matches.scored).tolist(),
        scores=entity_scores(matches, histories) | picture_scores.scores(),
        notes=list(_notes(matches, histories)),
        entities=[each.model_copy(update={"worst": close_ups.get(each.id)}) for each in entities],
        worst_frames=worst_frames,
    )


def _watch(
    clip: Clip,
    video: _AtFrameSize,
    truth: _AtFrameSize | None,
    detector: Detector,
    picture_scores: PictureScores,
    progress: Progress,
) -> Matches:
    """One pass through the video, keeping no more pictures than the detector reads ahead."""
    studied = detector.calibrate(clip, video, progress)
    waiting: deque[tuple[Frame, Array]] = deque()

    def feed() -> Iterator[Array]:
        for index, frame in enumerate(clip):
            waiting.append((frame, video.at_size(index, frame.size)))
            yield waiting[-1][1]

    present, flat, found, left_flat = [], [], [], FlatTest()
    for index, detections in zip(range(len(clip)), detector.detect(feed()), strict=True):
        progress("Scoring", index / len(clip))
        frame, picture = waiting.popleft()
        coverage = Coverage.of(frame)
        present.append(presence(frame, coverage))
        flat.append(left_flat(frame, coverage, present[-1], picture))
        found.append(without_shadows(without_overlays(detections, overlaid(frame, 127)), picture))
        picture_scores.add(
            frame, present[-1], picture, None if truth is None else truth.at_size(index, frame.size)
        )
    return match_frames(clip.times, present, flat, found, studied)


def _notes(matches: Matches, histories: Sequence[EntityHistory]) -> Iterator[str]:
    if not len(matches.entities):
        yield "The clip has no entities on screen. `agr inspect` shows what was captured."
    elif not any(history.lasting for history in histories):
        yield "No entity is in view for half a second, so the main scores are undefined. Record for longer."
    elif not len(matches.detections):
        yield "Nothing like the clip's entities was found in the video. Was it rendered from this clip?"


class _AtFrameSize(Pictures):
    """Pictures at the size of their frames."""

    def __init__(self, clip: Clip, pictures: Sequence[Array]) -> None:
        if len(pictures) != len(clip):
            name = getattr(pictures, "path", None) or "The video"
            raise EvaluationError(
                f"{name} has {len(pictures)} frames, but {clip.path} has {len(clip)}. "
                "Give one picture for each frame of the clip."
            )
        super().__init__(None, len(clip))
        self._clip, self._pictures = clip, pictures

    def _read(self, index: int) -> Array:
        return self.at_size(index, self._clip[index].size)

    def at_size(self, index: int, size: tuple[int, int]) -> Array:
        picture = self._pictures[index]
        if picture.shape[1::-1] == size:
            return picture
        if size != self._clip.size:  # the window was resized, and a video letterboxes such frames
            return np.asarray(ImageOps.fit(Image.fromarray(picture), size))
        return np.asarray(Image.fromarray(picture).resize(size))


def _target(clip: Clip, index: int) -> Array:
    if "target" not in (stored := clip[index].stored):
        raise EvaluationError(f"Frame {index} of {clip.path} has no target pass. Give --floor.")
    return stored["target"]
