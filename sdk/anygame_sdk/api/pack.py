"""A folder of art as one `.look` file."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from anygame_sdk.api import Receipt
from anygame_sdk.config import find_config, load_config
from anygame_sdk.errors import LookError
from anygame_sdk.looks.art.locating import art_folders
from anygame_sdk.looks.format import look_path
from anygame_sdk.looks.format.art import ArtReader
from anygame_sdk.looks.format.store import save_with_art
from anygame_sdk.looks.locating import name_or_file
from anygame_sdk.outputs import claim


def pack_art(
    art: str | Path,
    output: str | Path,
    *,
    look: str | Path | None = None,
    config: str | Path | None = None,
    overwrite: bool = False,
) -> Receipt:
    """Write a look with your own art in it, as `agr art pack` does. Raises AnygameError.

    Args:
        art: The folder.
        output: The .look file to write.
        look: The bundled look or the .look file that plays all else. By default storybook.
        config: The agr.toml whose `[casting]` may name more files. By default the one beside the folder.
        overwrite: Replace a file that anygame did not write, or that was changed since.
    """
    (folder,), source, out = art_folders(art, []), look_path(name_or_file(look)), Path(output).expanduser()
    if out.suffix.lower() != ".look":
        raise LookError(f"A look's name ends in .look. Name it {out.stem}.look.")
    with claim(out, inputs=[source, config], overwrite=overwrite):
        read = ArtReader([folder]).read(load_config(config) if config else find_config(folder.parent))
        if not (read.files or read.font):
            raise LookError(" ".join([f"There is no art to pack in {folder}.", *read.problems[:5]]))
        save_with_art(source, replace(read, problems=()), out)
    return Receipt([f"Left out: {problem}" for problem in read.problems], [out])
