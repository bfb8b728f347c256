"""Names are only priors: once a game has played for a moment, other names give the same entities."""

import pytest

from support import renaming, truth

#: The classes of each game's actors that move about.
ACTORS = {
    "objects": ["Creep"],
    "queue_of_objects": ["Orc", "Elf"],
    "records": ["Raider", "Drone"],
    "sprites": ["Slime", "Wizard"],
}
#: Nothing but its name tells a blank card in a hand from a crate, or a sliding digit's disc from a ball.
NAME_ALONE = {"shop_icons": ["Card"], "volley": ["Score"]}


def settled_score(source, folder, start):
    """The score over the frames from `start`, a share of the game, on."""
    (folder / "game.py").write_text(source, encoding="utf-8")
    truths = truth.play(folder / "game.py", folder / "run.agr")
    return truth.score(folder / "run.agr", truths, start=int(start * len(truths)))


def source_of(name):
    return (truth.GAMES / f"{name}.py").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", truth.names())
def test_meaningless_names_give_the_same_entities(name, tmp_path):
    score = settled_score(renaming.meaningless(source_of(name), NAME_ALONE.get(name, ())), tmp_path, 0.7)
    assert score.matched and score.precision >= 0.98 and score.recall >= 0.98, str(score)
    assert not score.switches, str(score)


@pytest.mark.parametrize("turn", range(3))
@pytest.mark.parametrize("name", ACTORS)
def test_actors_named_like_hud_effects_or_scenery_are_still_entities(name, turn, tmp_path):
    score = settled_score(renaming.misleading(source_of(name), ACTORS[name], turn), tmp_path, 0.5)
    assert score.matched and score.precision >= 0.98 and score.recall >= 0.98, str(score)
    assert not score.switches, str(score)
