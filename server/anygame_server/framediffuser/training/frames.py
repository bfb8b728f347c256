"""Training frames at the model's size, in a scratch file so that memory does not grow with their number."""

from __future__ import annotations

import copy
import tempfile
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from anygame_sdk.outputs import OutputError
from anygame_server.framediffuser.gbuffer import CHANNELS
from anygame_server.framediffuser.training.sources import TrainingFrame


class Frames:
    """Methods that take `indices` return a batch on the CPU."""

    def __init__(self, examples: Iterable[TrainingFrame], size: tuple[int, int], folder: Path) -> None:
        """There must be an example. The scratch file is on `folder`'s disk, and has no name."""
        plane = size[::-1]
        layout = [("gbuffer", "u1", (CHANNELS, *plane)), ("target", "u1", (3, *plane))]
        record = np.zeros((), [*layout, ("motion", "f2", (2, *plane))])
        self.digest, self.has_motion = 0, True
        self._times: list[float] = []
        self._runs: list[int] = []  # for each frame, the index at which its run starts
        try:
            nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
            with tempfile.TemporaryFile(dir=nearest) as file:
                for example in examples:
                    motion = 0 if example.motion is None else example.motion
                    record[()] = example.gbuffer, example.target, motion
                    file.write(record.tobytes())
                    self._note(example)
                file.flush()
                self._records = np.asarray(np.memmap(file, record.dtype, "r"))
        except OSError as error:
            raise OutputError(
                f"Cannot write into {folder}: {error.strerror}. "
                f"Choose a writable folder with {record.nbytes / 1e6:.1f} MB free for each frame."
            ) from None

    def _note(self, example: TrainingFrame) -> None:
        self.digest = zlib.crc32(example.gbuffer.tobytes() + example.target.tobytes(), self.digest)
        self.has_motion &= example.motion is not None
        self._times.append(example.time)
        self._runs.append(self._runs[-1] if example.follows and self._runs else len(self._runs))

    def __len__(self) -> int:
        return len(self._records)

    def part(self, span: slice) -> Frames:
        part = copy.copy(self)
        part._records, part._times, part._runs = self._records[span], self._times[span], self._runs[span]
        return part

    def together(self, index: int, other: int) -> bool:
        """Whether `other` is a frame of the same unbroken run as `index`."""
        return 0 <= other < len(self) and self._runs[index] == self._runs[other]

    def gbuffers(self, indices: Sequence[int]) -> Tensor:
        return torch.from_numpy(self._records["gbuffer"][list(indices)])

    def pictures(self, indices: Sequence[int]) -> Tensor:
        return torch.from_numpy(self._records["target"][list(indices)]) / 255

    def shift(self, index: int, since: int) -> Tensor:
        """For `packing.warp`: how far each pixel of frame `index` has moved from frame `since`."""
        motion = torch.from_numpy(self._records["motion"][[index]]).float()
        return motion * (self._times[index] - self._times[since])
