from anygame_sdk import Entity, Frame
from anygame_sdk.config import Config, parse_config
from anygame_sdk.corrections import Corrections


def test_renaming_a_class_covers_its_split_kinds_unless_they_have_their_own_name():
    kinds = ("Enemy", "Enemy.cyan", "Enemy.fast")
    entities = tuple(Entity(i + 1, kind, (0, 0, 4, 4)) for i, kind in enumerate(kinds))
    wanted = parse_config('[kinds]\nEnemy = "goblin"\n"Enemy.fast" = "wolf"')
    frame = Corrections(Config(), wanted).apply(Frame(0, 0.0, (8, 8), {}, entities, kinds=kinds))
    assert [entity.kind for entity in frame.entities] == ["goblin", "goblin", "wolf"]
    assert frame.kinds == ("goblin", "wolf")
