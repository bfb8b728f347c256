"""What an install brings. `run.py test` runs this beside each pygame, and on the lowest dependencies."""

import base64
import hashlib
from importlib import metadata

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from support.playing import python

PYGAMES = {"pygame", "pygame-ce"}


def brought_by(name, found):
    """Every distribution that installing `name` brings, without its extras."""
    for requirement in map(Requirement, metadata.requires(name) or ()):
        wanted = canonicalize_name(requirement.name)
        if wanted not in found and (not requirement.marker or requirement.marker.evaluate({"extra": ""})):
            found.add(wanted)
            brought_by(wanted, found)
    return found


def test_the_games_own_pygame_is_untouched():
    brought = brought_by("anygame", set())
    assert "numpy" in brought and not brought & {*PYGAMES, "torch"}
    (own,) = {canonicalize_name(each.name) for each in metadata.distributions()} & PYGAMES
    files = [file for file in metadata.files(own) if file.hash and file.parts[0] == "pygame"]
    assert len(files) > 100
    for file in files:
        digest = hashlib.new(file.hash.mode, file.read_binary()).digest()
        assert base64.urlsafe_b64encode(digest).rstrip(b"=").decode() == file.hash.value, file


def test_the_stubs_import_without_a_warning(tmp_path):
    """Stubs from a newer generator check the runtime's version, and warn or raise."""
    code = """if True:
        from anygame_sdk.proto import clip_pb2, frame_pb2, render_pb2, render_pb2_grpc
        print(render_pb2.JobId.FromString(render_pb2.JobId(id="7").SerializeToString()).id)"""
    done = python(tmp_path, "-c", code)
    assert (done.returncode, done.stdout.strip(), done.stderr) == (0, "7", "")
