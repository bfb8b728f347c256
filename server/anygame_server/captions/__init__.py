"""Captions that tell a video model what each colour of a blockout stands for. Nothing here needs torch."""

from anygame_server.captions.advice import caption_warnings
from anygame_server.captions.files import read_caption, read_spec
from anygame_server.captions.jobs_file import JobLine, read_jobs
from anygame_server.captions.legend import Legend, survey, with_absentees
from anygame_server.captions.phrases import subject_phrases
from anygame_server.captions.presets import PRESETS, is_default_style
from anygame_server.captions.scene import AnchorRole, Caption, CaptionScene
from anygame_server.captions.template import Template, read_template
from anygame_server.captions.wording import write_caption

__all__ = [
    "PRESETS",
    "AnchorRole",
    "Caption",
    "CaptionScene",
    "JobLine",
    "Legend",
    "Template",
    "caption_warnings",
    "is_default_style",
    "read_caption",
    "read_jobs",
    "read_spec",
    "read_template",
    "subject_phrases",
    "survey",
    "with_absentees",
    "write_caption",
]
