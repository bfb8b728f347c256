"""The addon matches agr.toml's names as Python does, and says what it has seen."""

from dataclasses import replace
from pathlib import Path

from anygame_sdk.config import parse_config
from anygame_sdk.messages import Faults
from anygame_sdk.play.godot.run import FrameSink, GodotRun
from anygame_sdk.play.plan import PlayPlan
from anygame_sdk.sources.godot.project import find_project
from support.godot import need_engine

CONFIG = """
[layers]
hud = ["FLAG", "Heroo"]
[split]
moth = ["type", "wings"]
hero = "rank"
[kinds]
BEE = "wasp"
Wsp = "bee"
"""


def test_names_match_in_any_case_and_the_rest_are_reported(tmp_path):
    need_engine()
    project, frames = find_project(str(Path(__file__).with_name("scenes"))), []
    project, config = replace(project, args=("flat", str(tmp_path))), parse_config(CONFIG)
    plan = PlayPlan(project, headless=True, frames=4, seed=1, renderer="compatibility", config=config)
    run = GodotRun(plan, Faults())
    run.play(FrameSink(frames.append))
    kinds = set(frames[-1].kinds)
    assert {"wasp", "Moth.pale.4", "Hero"} <= kinds and kinds.isdisjoint({"Flag", "Bee"})
    assert frames[-1].title == "Scenes" and frames[-1].entities[0].age > 0
    layer, split, *renames = run.maker.advise().splitlines()
    assert '[layers] "Heroo" matched no' in layer and '"Hero"' in layer
    assert '[split] "hero" has no attribute "rank"' in split
    assert len(renames) == 1 and '[kinds] "Wsp" matched no kind' in renames[0]
