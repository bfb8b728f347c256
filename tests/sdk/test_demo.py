import numpy as np
from click.testing import CliRunner

from anygame_cli import main
from anygame_sdk import open_clip
from anygame_sdk.client.embedded import EmbeddedAddress
from anygame_sdk.client.jobs import JobClient
from anygame_sdk.outputs import claim
from anygame_sdk.video import open_pictures


def test_the_demo_writes_the_game_beside_its_restyle_from_a_server_of_its_own(tmp_path, monkeypatch):
    def restyle(client, *arguments, **options):
        servers.append(type(client._link.address))
        return real(client, *arguments, **options)

    folder, real, servers = tmp_path / "new folder é", JobClient.restyle, []
    monkeypatch.setattr(JobClient, "restyle", restyle)
    printed = CliRunner().invoke(main, ["demo", "-o", str(folder)], catch_exceptions=False).stdout
    assert servers == [EmbeddedAddress]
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
