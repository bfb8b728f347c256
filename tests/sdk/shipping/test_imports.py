from pathlib import Path

from anygame_sdk.shipping.imports import follow


def test_a_class_is_not_taken_for_its_module_on_a_disk_that_is_blind_to_case(tmp_path, monkeypatch):
    (tmp_path / "actors").mkdir()
    (tmp_path / "actors/__init__.py").write_text("from .player import Player", "utf-8")
    (tmp_path / "actors/player.py").write_text("class Player: pass", "utf-8")
    (tmp_path / "game.py").write_text("from actors import Player", "utf-8")
    is_file = Path.is_file
    monkeypatch.setattr(Path, "is_file", lambda path: is_file(path.with_name(path.name.lower())))
    code = follow([tmp_path / "game.py"], [tmp_path])
    assert sorted(file.name for file in code.trees) == ["__init__.py", "game.py", "player.py"]
