"""Calibrating the default detector on one video, and running it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import torch

from anygame_sdk.frame import Array, Frame
from anygame_sdk.parallel import threaded_map
from anygame_server.backend import Progress
from anygame_server.evaluation.boxes import centres
from anygame_server.evaluation.calibrated.examples import choose_frames, make_examples, scaled
from anygame_server.evaluation.calibrated.label_check import check_labels
from anygame_server.evaluation.calibrated.model import DetectorModel
from anygame_server.evaluation.calibrated.network import Backbone
from anygame_server.evaluation.detection import Detections
from anygame_server.features import Features

_MOST_THREADS = 4  # more would only wait for the scoring


@contextmanager
def _one_thread() -> Iterator[None]:
    """Steps this small gain nothing from more, and so what is learned does not depend on the core count."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


class CalibratedDetector:
    name = "calibrated"

    def __init__(self) -> None:
        self._features = Features(torch.device("cpu"), "The default detector")
        self._model: DetectorModel | None = None  # None if the video shows none of the clip's entities
        self._scale = 1.0

    @_one_thread()
    def calibrate(
        self, frames: Sequence[Frame], pictures: Sequence[Array], progress: Progress
    ) -> Collection[int]:
        progress("Calibrating", 0)
        chosen = choose_frames(frames)
        examples, self._scale = make_examples([frames[i] for i in chosen], (pictures[i] for i in chosen))
        self._model = None
        if any(example.usable.any() for example in examples):
            backbone = Backbone(self._features, [example.picture for example in examples[::2]])
            check_labels(examples, [backbone(np.asarray(example.picture)[None])[0] for example in examples])
            if any(example.usable.any() for example in examples):
                self._model = DetectorModel(backbone, examples)
                self._model.learn(examples, lambda share: progress("Calibrating", share))
        return chosen

    def detect(self, pictures: Iterable[Array]) -> Iterator[Detections]:
        threads = min(torch.get_num_threads(), _MOST_THREADS)
        with _one_thread():  # a picture to a thread wastes less than all threads on each picture
            yield from threaded_map(self._detections, pictures, threads)

    def _detections(self, picture: Array) -> Detections:
        if self._model is None:
            return Detections.none()
        found = self._model.find(scaled(picture, self._scale))
        boxes = found["box"] / self._scale
        kinds = np.array(self._model.kinds, object)[found["kind"]]
        return Detections(boxes, centres(boxes), found["heat"], kinds)
