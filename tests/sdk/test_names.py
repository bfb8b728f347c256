from anygame_sdk.names import drawable, split_words


def test_an_accent_does_not_break_a_word():
    assert split_words("PetitHéros.menú") == ["petit", "heros", "menu"]


def test_names_that_the_font_lacks_stay_readable_or_at_least_apart():
    assert [drawable(name) for name in ("Zoë", "敵", "弾")] == ["Zoe", "\\u6575", "\\u5f3e"]
