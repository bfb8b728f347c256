"""A clip in finished art."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from anygame_sdk.api import Receipt, art_for_clip, config_in
from anygame_sdk.api.saved import config_for_clip, look_for_clip
from anygame_sdk.client.clip_limits import open_limited, recorded_config
from anygame_sdk.client.style import ArtDirection
from anygame_sdk.client.transfer import blob_of, reading
from anygame_sdk.config import Config
from anygame_sdk.looks.art.locating import refuse_art
from anygame_sdk.looks.locating import look_file, name_or_file
from anygame_sdk.restyling import Meter, OnProgress, import_notes, output_tags, write_restyled
from anygame_sdk.video.writing import claim_pictures

if TYPE_CHECKING:
    from anygame_sdk.looks.format.art import ArtReader
    from anygame_sdk.proto.render_pb2 import Job


def restyle(
    clip: str | Path,
    output: str | Path,
    *,
    look: str | Path | None = None,
    art: str | Path | None = None,
    config: str | Path | None = None,
    anchor: str | Path | None = None,
    backend: str = "look",
    prompt: str = "",
    recast: bool = False,
    caption: str = "",
    descriptions: Mapping[str, str] | None = None,
    model: str | Path = "",
    lora: str | Path | None = None,
    settings: Mapping[str, object] | None = None,
    accept_licence: bool = False,
    keyframes: int | None = None,
    overwrite: bool = False,
    server: str | None = None,
    detach: bool = False,
    fresh: bool = False,
    on_progress: OnProgress = lambda stage, share: None,
    on_note: Callable[[str], None] | None = None,
    on_job: Callable[[Job], None] = lambda job: None,
    keep_job: Callable[[BaseException], bool] = lambda error: False,
) -> Receipt:
    """Render a clip in finished art, with its effects and HUD on top. Raises AnygameError.

    A look is painted in this process. With `anchor`, another `backend`, `server` or `detach`, it is a job.

    Args:
        clip: An .agr file, or a blockout video.
        output: An .mp4 file, or a folder for PNGs.
        look: A bundled look's name, or a .look file. By default the one in agr.toml, or storybook.
        art: A folder of your own art. By default `agr-art` beside the clip, or beside `config`.
        config: An agr.toml to use in place of the clip's own. By default one saved since, beside the clip.
        anchor: Artwork to follow: any picture for a look, or a styled first frame for a diffusion backend.
        backend: look, h3, vace, framediffuser or passthrough.
        prompt: A style in words. With a look, they choose the setting, the cast and, if unnamed, the look.
        recast: Cast afresh, and not as the game's last preview did.
        caption: The text of a ready-made caption, in place of the one that `agr caption` prints.
        descriptions: What each kind or material is, as under [descriptions] in agr.toml.
        model: A diffusion backend's weights: a folder or a hub id or, with `server`, one of its models.
        lora: Your own LoRA for h3.
        settings: The backend's settings by name, such as {"steps": 20}.
        accept_licence: Accept H3's licence.
        keyframes: Restyle only this many stretches that show every kind, as targets for `fit`.
        overwrite: Replace files that anygame did not write, or that were changed since.
        server: The HOST:PORT of a running `agr serve`. Without it, a job starts a server of its own.
        detach: Submit the job and return. `agr jobs` fetches it later.
        fresh: Do the work even if the server has an identical job's result.
        on_progress: Told a stage's name and a share from 0 to 1. It may raise to stop the work.
        on_note: Takes the notes that come before the end, such as warnings, which are then not returned.
        on_job: Told the server's record of the job whenever that changes.
        keep_job: Asked whether the job should go on, when Ctrl-C or a callback's error ends the wait.
    """
    chosen = {**(settings or {}), "lora": lora} if lora else dict(settings or {})
    chosen |= {"accept_licence": "true"} if accept_licence else {}
    words = {name: str(value) for name, value in chosen.items()}
    picture = Path(anchor) if anchor else None
    direction = ArtDirection(prompt, caption, picture, str(model), words, descriptions or {})
    notes = list[str]()
    config = config_for_clip(config, clip, on_note or notes.append)
    corrections, reader = config_in(config), art_for_clip(art, clip, config)
    if backend.strip().lower() == "look":
        look = look_for_clip(look, prompt, corrections, clip)
    with claim_pictures(output, [clip, look_file(look), anchor, config, lora], overwrite=overwrite):
        if (
            backend.strip().lower() == "look"
            and direction.is_plain
            and server is None
            and not (keyframes or detach)
        ):
            notes += _paint(
                Path(clip), output, look, reader, corrections, direction, recast, on_progress, on_note
            )
            return Receipt(notes, [Path(output)])
        from anygame_sdk.api.submitting import Submitting  # loads gRPC

        direction, models = (direction, {}) if server else direction.as_operator(backend)
        job = Submitting(output, server, detach, fresh, on_job, keep_job)
        with ExitStack() as stack:
            if backend.strip().lower() == "look":
                folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="anygame-")))
                look = _packed(Path(clip), look, reader, corrections, folder)
            else:
                refuse_art(art, backend)
            client = stack.enter_context(job.connected(models))
            notes += client.restyle(
                clip,
                output,
                look=look,
                backend=backend,
                direction=direction,
                keyframes=keyframes or 0,
                config=corrections,
                on_progress=on_progress,
                on_note=on_note,
            )
    return job.receipt(notes)


def _packed(
    clip: Path, look: str | Path | None, reader: ArtReader, config: Config | None, folder: Path
) -> str | Path | None:
    """`look`, or if the user has art, a file in `folder` with both."""
    from anygame_sdk.looks.format import look_with_art

    art = reader.read(config or recorded_config(clip))
    return look_with_art(name_or_file(look), art, folder) if art else look


def _paint(
    path: Path,
    output: str | Path,
    look: str | Path | None,
    reader: ArtReader,
    config: Config | None,
    direction: ArtDirection,
    recast: bool,
    on_progress: OnProgress,
    on_note: Callable[[str], None] | None,
) -> list[str]:
    from anygame_sdk.looks.format import DEFAULT, find_look
    from anygame_sdk.looks.remembered import recall_for_clip
    from anygame_sdk.looks.renderer import LookRenderer, has_pygame

    base, notes = find_look(look), list[str]()
    with open_limited(path, config, on_progress) as clip:
        if clip.damage and not clip.imported:
            notes.append(f"{path} {clip.damage}")
        for line in clip.idle_entries:
            (on_note or notes.append)(line)
        choices = None if recast else recall_for_clip(clip.game, clip)
        described = clip.config.with_descriptions(direction.descriptions)
        art = base.with_art(reader.read(clip.config))
        renderer = LookRenderer(art, described, direction.prompt, choices, hud=True)
        with reading(path):
            tags = output_tags(
                "look", blob_of(path).sha256, None if look_file(look) else str(look or DEFAULT)
            )
        render = renderer.blit_clip if (bgrx := has_pygame()) else renderer.render_clip
        write_restyled(output, clip, render, tags, Meter(on_progress), bgrx=bgrx, has_hud=renderer.has_hud)
        return [*notes, *import_notes(clip, output), *renderer.take_notes()]
