"""With a look, training and play both give the model its unlit art."""

import shutil

import numpy as np
import pytest
from click.testing import CliRunner

from anygame_cli import main
from anygame_sdk import open_clip
from anygame_sdk.errors import AnygameError
from anygame_sdk.looks.format import FOLDER, open_look
from anygame_server.backend import Options
from anygame_server.framediffuser import backend
from anygame_server.framediffuser.card import read_card
from anygame_server.framediffuser.checkpoint import save_checkpoint
from anygame_server.framediffuser.presets import PRESETS
from anygame_server.framediffuser.training.choices import chosen
from anygame_server.framediffuser.training.sources import FrameSource, read_examples
from support import tiny_framediffuser as tiny
from support.frames import make_frame, write_clip


def opened(model, look=None):
    return backend.open_live(Options(look=look, settings={"weights": str(model), "steps": 1}))


def test_play_has_the_passes_of_the_look_that_the_model_was_trained_on(tmp_path, monkeypatch):
    monkeypatch.setitem(PRESETS, "compact", tiny.COMPACT)
    path, model = write_clip(tmp_path / "run.agr", 3, target=True), tmp_path / "model"
    brief = [f"--set={name}=1" for name in ("autoencoder", "stage1", "stage2", "stage3", "batch")]
    words = [path, "-o", model, "--preset=compact", "--look=Clay", "--validations=0", *brief]
    result = CliRunner().invoke(main, ["train", "framediffuser", *map(str, words)])
    assert result.exit_code == 0, result.output
    stream, card = opened(model), read_card(model)
    with open_clip(path) as clip:
        list(stream.render_clip(clip))
    played = stream._last[1].gbuffer[0].numpy().astype(int)
    plain, art = (
        [*read_examples(FrameSource(path, look=look), card)][-1][0] for look in (None, open_look("clay"))
    )
    assert np.abs(played - art.gbuffer).max() <= 1
    assert np.abs(played - plain.gbuffer)[:3].mean() > 10


def test_a_look_file_must_be_given_again_even_if_it_has_a_bundled_name(tmp_path):
    look = shutil.copy(FOLDER / "ink.look", tmp_path / "clay.look")
    card = tiny.COMPACT.card.model_copy(update={"look": chosen("compact", {}, look=look)[0].card.look})
    save_checkpoint(tiny.as_if_trained(tiny.COMPACT.random_model(card)), tmp_path / "model")
    with pytest.raises(AnygameError, match=r"trained on the look clay\.look\. Give that with --look"):
        opened(tmp_path / "model")
    assert opened(tmp_path / "model", look).render(make_frame()).shape == (64, 96, 3)


def test_the_authors_models_take_their_sky_and_first_picture_from_the_look(tiny_settings):
    def rendered(color):
        frame = make_frame(solid=True)
        frame.stored["depth"][:8] = frame.stored["scenery_depth"][:8] = 0
        frame.stored["color"][:] = color
        return opened(tiny_settings("framediffuser")["weights"], "clay").render(frame)

    np.testing.assert_array_equal(rendered((255, 0, 255)), rendered((0, 90, 0)))


def test_a_folder_of_passes_takes_no_look(tmp_path):
    with pytest.raises(AnygameError, match="leave out --look"):
        next(read_examples(FrameSource(tmp_path, look=open_look("clay")), tiny.COMPACT.card))
