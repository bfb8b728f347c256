"""What could not be restyled is refused when it is captured."""

import json

import numpy as np
import pytest

from anygame_sdk import frame_limits
from anygame_sdk.errors import CaptureError
from anygame_sdk.sources.godot.shots import read_shot
from support.capture import rigged, window
from support.godot import message

TOO_LARGE = [(4096, 2305), (8193, 8)]


@pytest.mark.parametrize("size", [(4096, 2304), (2304, 4096), (8192, 1152)])
def test_the_largest_sizes_are_taken(size):
    with window(size), rigged() as rig:
        assert rig.capture.snapshot(0, 0.0).size == size


@pytest.mark.parametrize("size", TOO_LARGE)
def test_a_larger_pygame_window_is_refused_at_its_first_frame(size):
    with window(size), rigged() as rig, pytest.raises(CaptureError, match=f"{size[0]}x{size[1]}.*Lower"):
        rig.capture.snapshot(0, 0.0)


@pytest.mark.parametrize("size", TOO_LARGE)
def test_a_larger_godot_frame_is_refused(size):
    header, body = message()
    with pytest.raises(CaptureError, match=f"{size[0]}x{size[1]}.*Lower"):
        read_shot(json.dumps(header | {"size": size}).encode(), np.frombuffer(body, np.uint8))


def test_a_full_clip_takes_no_more_frames():
    frame_limits.check_room(frame_limits.MAX_CLIP_FRAMES - 1)
    with pytest.raises(CaptureError, match="216,000 frames, and those are kept"):
        frame_limits.check_room(frame_limits.MAX_CLIP_FRAMES)
