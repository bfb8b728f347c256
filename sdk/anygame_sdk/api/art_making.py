"""Getting a game's art made: a brief for an artist, a proof of their work, or an image model."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from anygame_sdk.api import config_in
from anygame_sdk.api.saved import config_for_clip, look_for_clip
from anygame_sdk.art_making.brief import brief
from anygame_sdk.art_making.commission import Commission, open_commission
from anygame_sdk.art_making.findings import Finding, findings
from anygame_sdk.art_making.proof import proof_sheet, styled_frames
from anygame_sdk.art_making.providers import ProviderError
from anygame_sdk.errors import ConfigError, ServerError
from anygame_sdk.looks.cast import Cast
from anygame_sdk.looks.locating import look_file
from anygame_sdk.outputs import OutputError, claim, whole_file
from anygame_sdk.restyling import OnProgress

if TYPE_CHECKING:
    from anygame_sdk.art_making.generating import Generated, Purchase

MAX_PROMPT = 1000  # characters: klein reads 512 tokens, and ours go with it
_MAX_FRAMES = 8


@dataclass(frozen=True)
class Proof:
    picture: Path
    folder: Path
    frames: list[int]  # those in the picture
    cast: Cast
    findings: list[Finding]  # each with a `sort`, a `name` and a `text`

    def to_json(self) -> dict[str, Any]:
        plays = {
            title: {name: {"art": art.art, "source": art.source} for name, art in arts.items()}
            for title, arts in (("kinds", self.cast.kinds), ("materials", self.cast.materials))
        }
        places = {"picture": str(self.picture), "folder": str(self.folder), "frames": self.frames}
        return {"version": 1, **places, **plays, "findings": [asdict(each) for each in self.findings]}


def art_brief(
    clip: str | Path,
    *,
    prompt: str = "",
    look: str | Path | None = None,
    art: str | Path | None = None,
    config: str | Path | None = None,
    on_progress: OnProgress = lambda stage, share: None,
) -> str:
    """What to draw for a 2D game, and how, as Markdown. Raises AnygameError.

    Args:
        prompt: The theme, in any words.
        clip, look, art, config, on_progress: As for `cast`. The folder need not exist yet.
    """
    with _commission(clip, look, art, config, on_progress) as job:
        return brief(job, prompt)


def art_proof(
    clip: str | Path,
    output: str | Path,
    *,
    frames: Sequence[int] = (),
    look: str | Path | None = None,
    art: str | Path | None = None,
    config: str | Path | None = None,
    overwrite: bool = False,
    on_progress: OnProgress = lambda stage, share: None,
) -> Proof:
    """Draw a game's art in real frames, and find what is missing or hard to read. Raises AnygameError.

    Args:
        output: The .png to write.
        frames: Up to eight to show, from 0. By default three busy ones and the title screen.
        overwrite: Replace a file that anygame did not write, or that has been changed since.
        clip, look, art, config, on_progress: As for `cast`.
    """
    if (output := Path(output)).suffix.lower() != ".png":
        raise OutputError(f"The proof is a PNG, so name it {output.stem or 'proof'}.png.")
    with (
        claim(output, inputs=[clip, config, look_file(look)], overwrite=overwrite),
        _commission(clip, look, art, config, on_progress) as job,
    ):
        if job.folder.resolve() in output.resolve().parents:
            raise OutputError(f"In {job.folder} the proof would be taken for art. Write it somewhere else.")
        if len(frames) > _MAX_FRAMES or not all(0 <= place < len(job.frames) for place in frames):
            raise ConfigError(f"Name up to {_MAX_FRAMES} frames, from 0 to {len(job.frames) - 1}.")
        usual = [place for place in (*job.needs.moments, job.needs.opening) if place is not None]
        shown = list(dict.fromkeys(frames or usual))
        pictures = styled_frames(job, shown, on_progress)
        with whole_file(output) as scratch:
            proof_sheet(job, shown, pictures).save(scratch, "PNG", compress_level=3)
        return Proof(output, job.folder, shown, job.needs.cast, findings(job, pictures))


def generate_art(
    clip: str | Path,
    *,
    prompt: str,
    provider: str | None = None,
    model: str = "",
    settings: Mapping[str, str] | None = None,
    key_env: str = "",
    server: str | None = None,
    redo: Sequence[str] = (),
    overwrite: bool = False,
    art: str | Path | None = None,
    config: str | Path | None = None,
    confirm: Callable[[Purchase], bool] = lambda purchase: True,
    on_progress: OnProgress = lambda stage, share: None,
) -> Generated:
    """Have an image model draw whatever a 2D game has no art for. Raises AnygameError.

    Each picture is saved as it comes, so after an error the same call goes on where it stopped.
    The result has the paths `written`, why any `failed`, and `notes`.

    Args:
        prompt: The theme and the style, in any words.
        provider: "openai", the address of a server with OpenAI's images API, or "klein". It is sent the
            prompt, one frame, and each kind's name and picture.
        model: The provider's name for a model. For klein on this machine, a folder or a hub id.
        settings: More fields for each request, such as `quality`, or klein's settings.
        key_env: The environment variable that holds the provider's key. For "openai", OPENAI_API_KEY.
        server: For klein, the HOST:PORT of an `agr serve`. By default it runs on this machine.
        redo: Draw only these kinds and materials, or "backdrop", whether or not they have art.
        overwrite: Draw everything. As with `redo`, older files move to the folder's `.generated`.
        confirm: Told how many `pictures` are about to be asked of which `provider`. False sends nothing.
        clip, art, config, on_progress: As for `cast`. The folder is made if need be.
    """
    from anygame_sdk.art_making.choosing import provider_named
    from anygame_sdk.art_making.generating import generate

    if not 0 < len(prompt := " ".join(prompt.encode(errors="replace").decode().split())) <= MAX_PROMPT:
        raise ConfigError(f"Describe the theme and the style in 1 to {MAX_PROMPT:,} characters.")
    chosen = provider_named(provider, model, settings or {}, key_env, server)
    with _commission(clip, None, art, config, on_progress) as job:
        try:
            return generate(
                job,
                prompt,
                chosen,
                [redo] if isinstance(redo, str) else redo,
                overwrite,
                confirm,
                on_progress,
            )
        except (ProviderError, ServerError, KeyboardInterrupt) as error:
            error.add_note(f"What has been drawn is kept in {job.folder}.")
            if not (redo or overwrite):
                error.add_note("The same command goes on from there.")
            raise


def _commission(
    clip: str | Path,
    look: str | Path | None,
    art: str | Path | None,
    config: str | Path | None,
    on_progress: OnProgress,
) -> AbstractContextManager[Commission]:
    config = config_for_clip(config, clip)
    return open_commission(clip, look_for_clip(look, "", config_in(config), clip), art, config, on_progress)
