"""What every backend must do. A new entry in the registry is tested here without more work."""

import subprocess
import sys
from dataclasses import replace
from importlib.util import find_spec

import numpy as np
import pytest

from anygame_sdk.client.style import names_weights
from anygame_sdk.errors import AnygameError, ServerError
from anygame_sdk.frame import STORED_PASSES
from anygame_sdk.proto.render_pb2 import RestyleRequest
from anygame_server.backend import KeyframeRenderer, Options
from anygame_server.restyler.h3.licence import URL
from anygame_server.service import registry
from anygame_server.service.restyle import tags_of
from support.frames import make_frame


@pytest.fixture(params=[name for name, backend in registry.BACKENDS.items() if not backend.draw])
def backend(request):
    return request.param


@pytest.fixture
def options(backend, tiny_settings):
    """A backend that needs weights has a tiny model in `support/tiny_NAME.py`."""
    return Options(settings=tiny_settings(backend) if find_spec(f"support.tiny_{backend}") else {})


@pytest.fixture
def renderer(backend, options):
    if not registry.find(backend).open_live:
        with pytest.raises(ServerError, match="cannot render live"):
            registry.open_live(backend, options)
        pytest.skip(f"{backend} renders whole clips only")
    return registry.open_live(backend, options)


def as_sent(frame, renderer):
    """Only the passes that the backend asked for, and read-only so that changing them shows."""
    stored = {name: array for name, array in frame.stored.items() if name in renderer.passes}
    for array in stored.values():
        array.flags.writeable = False
    return replace(frame, stored=stored)


def test_live_pictures_fit_frames_that_skip_and_change_size(renderer):
    assert renderer.passes <= set(STORED_PASSES)
    for index, size, entities in [(0, (96, 64), 3), (9, (97, 33), 300), (10, (1, 1), 1), (500, (96, 64), 0)]:
        picture = renderer.render(as_sent(make_frame(index, size=size, entities=entities), renderer))
        assert (picture.dtype, picture.shape) == (np.uint8, (size[1], size[0], 3))


def test_a_picture_shows_entities_and_is_not_reused_for_the_next(renderer):
    first = renderer.render(as_sent(make_frame(0), renderer))
    kept = first.copy()
    empty = renderer.render(as_sent(make_frame(1, entities=0), renderer))
    np.testing.assert_array_equal(first, kept)
    assert (first != empty).any()


def test_effects_and_hud_are_left_to_the_caller(backend, options):
    pictures = [
        next(registry.open_offline(backend, options).render_clip([make_frame(layers=layers)]))
        for layers in (True, False)
    ]
    np.testing.assert_array_equal(*pictures)


@pytest.mark.parametrize("count", [1, 4, 31])
def test_a_clip_gives_one_picture_for_each_frame(backend, options, count):
    frames = [make_frame(index, size=(96 + index % 2, 64)) for index in range(count)]
    pictures = list(registry.open_offline(backend, options).render_clip(frames))
    assert [(p.dtype, p.shape[1::-1]) for p in pictures] == [(np.uint8, frame.size) for frame in frames]


def test_a_clip_shows_its_entities(backend, options):
    pictures = [
        next(registry.open_offline(backend, options).render_clip([make_frame(entities=count)]))
        for count in (3, 0)
    ]
    assert (pictures[0] != pictures[1]).any()


def test_notes_are_lines_that_are_given_once(backend, options):
    renderer = registry.open_offline(backend, options)
    list(renderer.render_clip([make_frame()]))
    assert all(isinstance(note, str) for note in renderer.take_notes())
    assert renderer.take_notes() == []


def test_keyframes_are_offered_as_declared(backend, options):
    renderer, declared = registry.open_offline(backend, options), registry.find(backend).keyframes
    assert isinstance(renderer, KeyframeRenderer) == declared
    if not declared:
        with pytest.raises(ServerError, match="Leave out --keyframes"):
            registry.offline_opener(backend, keyframes=2)


def test_only_a_light_backend_runs_without_weights(backend, options):
    assert registry.find(backend).light == (not options.settings)


def test_client_settings_exist_and_name_no_file_or_device(backend, options):
    declared = registry.find(backend)
    assert not any(names_weights(name) or name in ("device", "memory") for name in declared.client_settings)
    if declared.client_settings:
        assert declared.client_settings <= type(declared.check(options)).model_fields.keys()


def test_a_check_refuses_what_opening_would(backend, options):
    if not (check := registry.find(backend).check):
        pytest.skip(f"{backend} refuses nothing")
    check(options)
    for call in (check, registry.offline_opener(backend)):
        with pytest.raises(AnygameError, match="setting"):
            call(replace(options, settings={**options.settings, "no_such": 1}))


def test_declared_looks_open_and_tags_reach_the_metadata(backend, options):
    for look in registry.bundled_looks(backend):
        registry.check_options(backend, replace(options, look=look))
    tags = tags_of(RestyleRequest(style={"backend": backend}), options)
    assert registry.find(backend).tags.items() <= tags.items()
    assert backend != "h3" or URL in tags["anygame_notice"]


def test_refusing_and_unloading_import_no_torch():
    script = """if True:
        import contextlib, sys
        from anygame_sdk.errors import AnygameError
        from anygame_server.backend import Options
        from anygame_server.service import registry
        for name in registry.BACKENDS:
            with contextlib.suppress(AnygameError):
                registry.check_options(name, Options(settings={"no_such": 1}))
        print(registry.unload_models(), "torch" in sys.modules)"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["False", "False"]
