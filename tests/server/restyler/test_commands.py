"""Both backends through `agr restyle` and gRPC."""

import numpy as np
import pytest
from click.testing import CliRunner

from anygame_cli import main
from anygame_sdk.video import open_pictures
from anygame_server.backend import Options
from anygame_server.service.registry import open_offline
from support.frames import HUD_COLOR, make_frame, write_clip
from support.servers import local_server

pytestmark = pytest.mark.parametrize("backend", ["h3", "vace"])


@pytest.fixture
def restyle(backend, tiny_settings, tmp_path):
    clip = write_clip(tmp_path / "run.agr", 30)
    with local_server(models={"tiny": {"backend": backend, **tiny_settings(backend)}}) as address:

        def restyle(*arguments):
            common = ["restyle", clip, "--backend", backend, "--server", address, "--prompt", "clay"]
            result = CliRunner().invoke(main, [str(part) for part in (*common, *arguments)])
            assert result.exit_code == 0, result.output

        yield restyle


def test_a_clip_comes_back_whole_with_its_hud_and_its_backend_on_record(backend, restyle, tmp_path):
    restyle("-o", tmp_path / "out.mp4", "--set", "steps=1")
    pictures = open_pictures(tmp_path / "out.mp4")
    assert len(pictures) == 30 and list(pictures.tagged("anygame_backend")) == [backend]
    assert any("licence" in notice for notice in pictures.tagged("anygame_notice")) == (backend == "h3")
    np.testing.assert_allclose(pictures[7][1, 4], HUD_COLOR, atol=25)


def test_keyframes_are_named_after_their_frames(restyle, tmp_path):
    restyle("-o", tmp_path / "keys", "--keyframes", 1)
    places = sorted(int(file.stem) for file in (tmp_path / "keys").iterdir())
    assert 5 < len(places) < 30 and np.diff(places).max() == 2  # the model's rate is under the clip's 30


def test_a_job_reports_each_step_and_can_stop_there(backend, tiny_settings):
    stages = []

    def progress(stage, share):
        stages.append(stage)
        if stage.endswith("step 3 of 5"):
            raise KeyboardInterrupt

    options = Options(settings=tiny_settings(backend) | {"steps": 5}, caption="clay", progress=progress)
    with pytest.raises(KeyboardInterrupt):
        next(open_offline(backend, options).render_clip([make_frame()]))
    assert stages[-3:] == [f"Window 1 of 1: step {step} of 5" for step in (1, 2, 3)]
