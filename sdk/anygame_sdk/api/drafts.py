"""A fit's drafts on the user's disk: the preview as it goes, and the look if the fit is interrupted."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count, islice
from pathlib import Path

from anygame_sdk.outputs import OutputError, claim, whole_file

_PREVIEW_NAMES = 20  # to try, since the user may have painted on earlier previews


class Drafts:
    def __init__(self, output: str | Path, inputs: Sequence[str | Path | None]) -> None:
        self._output = Path(output)
        self._inputs = inputs
        self._look: bytes | None = None
        self.preview: Path | None = None  # once one is written

    def take(self, look: bytes, preview: bytes) -> None:
        self._look = look
        for path in islice(self._beside("preview", ".png"), _PREVIEW_NAMES):
            with suppress(OutputError), claim(path, inputs=self._inputs):  # the fit matters more
                with whole_file(path, expendable=True) as scratch:
                    scratch.write_bytes(preview)
                self.preview = path
                return

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        """On an interrupt, make the latest draft the output. Any look that was there gets another name."""
        if self._look is None or not isinstance(error, KeyboardInterrupt):
            return
        words = f"Stopped early. Wrote the best draft so far to {self._output}."
        if self._output.exists():
            older = next(path for path in self._beside("previous", ".look") if not os.path.lexists(path))
            with whole_file(older) as scratch:
                shutil.copy2(self._output, scratch)
            words += f" The look that was there is now {older}."
        with whole_file(self._output) as scratch:
            scratch.write_bytes(self._look)
        error.add_note(words)

    def _beside(self, word: str, suffix: str) -> Iterator[Path]:
        """mine.preview.png, mine.preview-2.png ..."""
        stem = self._output.name.removesuffix(".look")
        return (self._output.parent / f"{stem}.{word}{f'-{n}' * (n > 1)}{suffix}" for n in count(1))
