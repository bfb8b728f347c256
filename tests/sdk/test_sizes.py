import pytest

from anygame_sdk.errors import first_line
from anygame_sdk.sizes import parse_size, same_shape


@pytest.mark.parametrize("text", ["640x360", " 640 X 360 ", "640\u00d7360", "0640\u00a0x\u00a0360"])
def test_a_size_is_read_as_people_type_it(text):
    assert parse_size(text) == (640, 360)


@pytest.mark.parametrize("text", ["", "640", "640x", "-640x360", "640x360x3", "6.4x3", "9" * 5000 + "x1"])
def test_anything_else_is_no_size(text):
    assert parse_size(text) is None


def test_a_shape_survives_an_encoders_rounding_but_not_a_crop():
    assert same_shape((1920, 1088), (640, 360)) and not same_shape((640, 400), (640, 360))


def test_an_error_with_no_text_is_still_named():
    assert [first_line(OSError(text)) for text in ("", "\n gone\nfor good")] == ["OSError", "gone"]
