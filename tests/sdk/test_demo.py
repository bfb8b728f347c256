import subprocess
import sys

import numpy as np

from anygame_sdk import open_clip
from anygame_sdk.outputs import claim
from anygame_sdk.video import open_pictures


def test_the_demo_writes_the_game_beside_its_restyle(tmp_path):
    folder = tmp_path / "new folder é"
    printed = subprocess.check_output([sys.executable, "-m", "anygame_cli", "demo", "-o", folder], text=True)
    files = list(folder.iterdir())
    assert len(files) == 3
    with claim(*files):  # so another demo may replace them
        pass
    assert "kind Goblin -> Goblin" in printed
    video = open_pictures(folder / "tower_defense.mp4")
    with open_clip(folder / "tower_defense.agr") as clip:
        assert len(video) == len(clip)
        assert clip.times[-1] >= 5
        raw = clip[100].passes["final"].astype(float)
    left, right = np.hsplit(video[100], 2)
    assert np.abs(left - raw).mean() < 4
    assert np.abs(right - raw).mean() > 8
