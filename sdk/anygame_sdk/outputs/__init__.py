"""Writing for a user. We replace only what we wrote and nobody has changed since: see docs/video.md.

Take a `claim` on the outputs before any work, and write inside it with `whole_file`, `whole_folder` or
`growing_file`. Outside a claim, those three are for anygame's own files, and simply replace them.
"""

from anygame_sdk.outputs.claims import Claim, all_ours, claim
from anygame_sdk.outputs.paths import FRAME_FILES, OutputError, explained, frame_file, refuse_inputs
from anygame_sdk.outputs.scratch import scratch_beside, scratch_for, scratch_in
from anygame_sdk.outputs.writing import growing_file, whole_file, whole_folder

__all__ = [
    "FRAME_FILES",
    "Claim",
    "OutputError",
    "all_ours",
    "claim",
    "explained",
    "frame_file",
    "growing_file",
    "refuse_inputs",
    "scratch_beside",
    "scratch_for",
    "scratch_in",
    "whole_file",
    "whole_folder",
]
