"""Each Python compiles a game differently, and capture must read the same from all of them."""

import sys
from types import SimpleNamespace

import pytest

from anygame_sdk.sources.pygame.observe.bytecode import inputs_of


def inputs_of_draw(body):
    found = []

    def draw(*_):
        caller = sys._getframe(1)
        found.append(inputs_of(caller.f_code, caller.f_lasti))

    names = {"draw": draw, "camera": 0}
    exec(f"def paint(cars, corners, color):\n    for car in cars:\n        {body}", names)
    names["paint"]([SimpleNamespace(x=1)], [(1, 2)], "red")
    return found[0]


@pytest.mark.parametrize(
    "body",
    [
        "draw(color, [(car.x + x - camera, y) for x, y in corners])",
        "draw([(car.x + x, y) for x, y in corners if x], color)",
        "draw(color, [car.x + n for corner in corners for n in corner])",
        "draw(color, [[car.x + n for n in corner] for corner in corners])",
        "draw(color, {corner: car.x for corner in corners})",
        "points = [car.x + corner[0] for corner in corners]; draw(color, points)",
    ],
)
def test_a_comprehension_is_part_of_its_statement(body):
    inputs = inputs_of_draw(body)
    assert [loop.name for loop in inputs.loops] == ["car"]
    assert {*inputs.direct, *inputs.indirect} - {("points",)} == {
        ("draw",),
        ("color",),
        ("car",),
        ("corners",),
    }


def test_a_comprehension_that_draws_is_a_loop():
    assert inputs_of_draw("[draw(corner) for corner in corners]").loops[0].name == "corner"
