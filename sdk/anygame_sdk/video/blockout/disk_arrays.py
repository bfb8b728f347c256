"""Arrays kept on disk, so that memory does not grow with a video's length."""

from __future__ import annotations

import os
import tempfile
from array import array

import numpy as np
import zstandard
from numpy.typing import DTypeLike

from anygame_sdk.frame import Array


class DiskArrays:
    """A list of flat arrays in a nameless file, which the system removes even if the process is killed."""

    def __init__(self, dtype: DTypeLike) -> None:
        self._dtype = dtype
        self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self._offsets = array("q", [0])
        self.close = self._file.close

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def append(self, values: Array) -> None:
        data = memoryview(zstandard.compress(values.tobytes(), 1))
        self._file.seek(0, os.SEEK_END)
        while data:
            data = data[self._file.write(data) :]
        self._offsets.append(self._file.tell())

    def __getitem__(self, index: int) -> Array:
        self._file.seek(self._offsets[index])
        data = self._file.read(self._offsets[index + 1] - self._offsets[index])
        return np.frombuffer(bytearray(zstandard.decompress(data)), self._dtype)
