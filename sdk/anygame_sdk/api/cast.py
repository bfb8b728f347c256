"""Which art plays a clip."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from anygame_sdk.api import art_for_clip, config_in
from anygame_sdk.api.saved import config_for_clip, look_for_clip
from anygame_sdk.client.clip_limits import open_limited
from anygame_sdk.clip import Clip, Playback
from anygame_sdk.looks.cast import Cast
from anygame_sdk.looks.format import find_look
from anygame_sdk.looks.remembered import recall_for_clip
from anygame_sdk.looks.renderer import LookRenderer


def cast(
    clip: str | Path,
    *,
    look: str | Path | None = None,
    art: str | Path | None = None,
    prompt: str = "",
    recast: bool = False,
    config: str | Path | None = None,
    on_progress: Callable[[str, float], None] = lambda stage, share: None,
    on_note: Callable[[str], None] = lambda note: None,
) -> Cast:
    """The Cast that `restyle` would paint, as `agr cast` prints it. Raises AnygameError.

    Args:
        clip: An .agr file, or a blockout video.
        look: A bundled look's name, or a .look file. By default the one in agr.toml, or storybook.
        art: A folder of your own art. By default `agr-art` beside the clip, or beside `config`.
        prompt: Words that choose the setting and the cast, and the look if `look` does not.
        recast: Cast afresh, and not as the game's last preview did.
        config: An agr.toml to use in place of the clip's own. By default one saved since, beside the clip.
        on_progress: Told a stage's name and a share from 0 to 1 while a video is imported.
        on_note: Told a sentence if the agr.toml beside the clip is used.
    """
    wanted = config_in(config := config_for_clip(config, clip, on_note))
    base, reader = find_look(look_for_clip(look, prompt, wanted, clip)), art_for_clip(art, clip, config)
    with open_limited(Path(clip), wanted, on_progress) as frames:
        choices = None if recast else recall_for_clip(frames.game, frames)
        found = LookRenderer(
            base.with_art(reader.read(frames.config)), frames.config, prompt, choices, hud=True
        ).cast_clip(Playback(frames))
        return replace(found, problems=clip_problems(frames, found))


def clip_problems(clip: Clip, cast: Cast) -> tuple[str, ...]:
    """The Cast's, and the clip's own."""
    damage = [f"{clip.path} {clip.damage}"] if clip.damage else []
    return tuple(filter(None, [*damage, *cast.problems, *clip.idle_entries, clip.doubts]))
