"""What is done to the scripts of a project's copy."""

import pytest

from anygame_sdk.sources.godot.rewriting import rewrite

SCRIPT = """extends Node2D
# draw_rect(in a comment)
func _spawn_coin():
\tvar body := Area2D.new()  # é
func _draw():
\tprint("draw_rect(")
\tif visible: draw_circle(
\t\tVector2.ZERO, 3, Color.RED)
"""


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_only_code_changes_and_no_line_moves(encoding, newline):
    changed, lines = rewrite({"a.gd": SCRIPT.replace("\n", newline).encode(encoding)}, "")
    pairs = zip(SCRIPT.splitlines(), changed["a.gd"].decode().splitlines(), strict=True)
    made, drawn = (new for old, new in pairs if old != new)
    assert made.endswith('.give(body, "Coin")  # é') and drawn.endswith(".on(0, self).draw_circle(")
    assert [line.statement.function.name for line in lines] == ["_draw"]


@pytest.mark.parametrize("data", [SCRIPT.encode() + b"\t(", SCRIPT.encode("latin-1"), b""])
def test_a_script_that_cannot_be_read_is_left_for_the_engine_to_judge(data):
    assert rewrite({"a.gd": data}, "") == ({}, [])
