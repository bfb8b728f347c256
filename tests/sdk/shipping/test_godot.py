"""The resources that a Godot project is given, as the real engine reads them."""

import json
import subprocess

import anygame_sdk
from anygame_sdk.shipping.godot import _literal
from support.godot import need_engine
from support.playing import record
from support.shipping import reef

CHECK = """\
extends SceneTree

func _init():
	var cast = load("res://art/styled/cast.tres")
	var found = {"kinds": {}, "tiles": {}, "setting": cast.get_meta("setting"), "text": TEXT}
	for kind in cast.get_meta("kinds"):
		var frames: SpriteFrames = cast.get_meta("kinds")[kind].frames
		var picture = frames.get_frame_texture("move", 0).get_image()
		var middle = picture.get_pixelv(picture.get_size() / 2)
		var loops = [frames.get_animation_loop("move"), frames.get_animation_loop("die")]
		found.kinds[kind] = [frames.get_frame_count("move"), loops, middle.a, middle.r - middle.b]
	for name in cast.get_meta("materials"):
		var material = cast.get_meta("materials")[name]
		if material.has("tile_source"):
			var source: TileSetAtlasSource = cast.get_meta("tiles").get_source(material.tile_source)
			var color = source.texture.get_image().get_pixel(9, 9)
			found.tiles[material.art] = [source.get_tiles_count(), color.r - color.b]
	print("FOUND ", JSON.stringify(found))
	quit()
"""


def test_the_engine_loads_the_sprite_frames_the_tiles_and_the_cast(tmp_path):
    engine, project, text = need_engine(), tmp_path / "project", 'a "b" \\ é\n], ExtResource("1")'
    reef(tmp_path)  # a clip is the same whatever made it, and pygame makes one sooner
    assert record(tmp_path, "--seed", "1", "--frames", "20").returncode == 0
    project.mkdir()
    (project / "project.godot").write_text("config_version=5\n")
    (project / "agr.toml").write_text('[look]\nsetting = "underwater"\nview = "side"')
    (project / "check.gd").write_text(CHECK.replace("TEXT", _literal(text)), "utf-8")
    anygame_sdk.ship(project, project / "art/styled", clip=tmp_path / "a.agr")
    for arguments in (["--import"], ["--script", "check.gd"]):
        command = [engine.path, "--headless", "--path", project, *arguments]
        result = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300)
        assert "ERROR" not in result.stdout + result.stderr, result.stderr
    found = json.loads(result.stdout.partition("FOUND ")[2].splitlines()[0])
    assert (found["setting"], found["text"], {*found["kinds"]}) == ("underwater", text, {"Diver", "Shark"})
    for count, loops, alpha, _ in found["kinds"].values():
        assert count > 1 and loops == [True, False] and alpha == 1
    assert found["kinds"]["Diver"][3] > 0.2  # it is the game's yellow
    ((count, warmth),) = found["tiles"].values()
    assert count == 144 and warmth > 0.1
    anygame_sdk.ship(
        project, project / "art/styled", clip=tmp_path / "a.agr"
    )  # beside the engine's own files
