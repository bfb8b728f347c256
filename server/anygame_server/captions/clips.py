"""A clip's caption, and the blockout that it describes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from anygame_sdk.clip import Clip
from anygame_sdk.frame import Array
from anygame_sdk.video import write_pictures
from anygame_server.backend import Progress
from anygame_server.captions.legend import survey
from anygame_server.captions.scene import AnchorRole, Caption
from anygame_server.captions.template import Template


def caption_clip(
    clip: Clip,
    descriptions: Mapping[str, str],
    prompt: str,
    anchor: AnchorRole | None,
    template: Template,
    reference: str | None,
    report: Progress,
) -> Caption:
    """The blockout is written to `reference`, if that is given."""
    config = clip.config.with_descriptions(descriptions)
    legend = survey(clip, config, on_share=lambda share: report("Reading the clip", share))
    caption = legend.caption(prompt, anchor=anchor, template=template)

    def pictures() -> Iterator[Array]:
        for index, frame in enumerate(clip):
            report("Writing the reference", index / len(clip))
            yield legend.reference(frame)

    if reference:
        write_pictures(reference, pictures(), clip.times, size=clip.size)
    return caption
