import math
import re
import subprocess
import sys
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from anygame_sdk.clip import open_clip
from anygame_sdk.errors import CaptureError
from support.opengl import require_opengl

moderngl = require_opengl()

from anygame_sdk.gl import Mesh, Scene, open_window  # noqa: E402

SIZE = WIDTH, HEIGHT = 160, 120
FOCAL, EYE_HEIGHT, NEAR, FAR = 1.5, 2.0, 0.1, 200.0
PIXELS_A_UNIT = FOCAL * HEIGHT / 2  # at a depth of 1
PROJECTION = np.array(
    [
        [FOCAL * HEIGHT / WIDTH, 0, 0, 0],
        [0, FOCAL, 0, 0],
        [0, 0, (FAR + NEAR) / (NEAR - FAR), 2 * FAR * NEAR / (NEAR - FAR)],
        [0, 0, -1, 0],
    ]
)


def pose(x=0.0, y=EYE_HEIGHT, z=-10.0, turn=(0, 0, 0), scale=(1, 1, 1)):
    model = np.eye(4)
    model[:3, :3] = Rotation.from_rotvec(turn).as_matrix() * scale
    model[:3, 3] = x, y, z
    return model


VIEW = pose(0, -EYE_HEIGHT, 0)


class Car:
    pass


class Recorder:
    """Stands in for a session, and lets errors through."""

    active, picture, index = True, None, 0

    def present(self, make_frame, bgra):
        self.frame = make_frame(self.index, self.index / 10)
        self.index += 1
        return None if self.picture is None else self.picture.take([2, 1, 0, 0], axis=2)


class Stage:
    def __init__(self, ctx):
        self.ctx, self.session = ctx, Recorder()
        self.scene = Scene(ctx, self.session)
        corners = np.array(list(product((-1, 1), repeat=3)), "f4")
        self.cube = Mesh(ctx.buffer(corners), indices=ctx.buffer(ConvexHull(corners).simplices.astype("u4")))
        floor = [(9, x, 0, z, 0, 1, 0, 9) for x, z in product((-100, 100), repeat=2)]
        layout = {"stride": 32, "position": 4, "normal": 16, "mode": moderngl.TRIANGLE_STRIP}
        self.floor = Mesh(ctx.buffer(np.array(floor, "f4")), **layout)

    def shoot(self, *entities, view=VIEW, projection=PROJECTION, **layers):
        self.scene.camera(view, projection)
        self.scene.scenery(self.floor, "road")
        for obj, model in entities:
            self.scene.entity(obj, self.cube, model)
        self.shown = self.scene.present(**layers)
        return self.session.frame


@pytest.fixture
def stage():
    ctx = moderngl.create_context(standalone=True, **({"backend": "egl"} if sys.platform == "linux" else {}))
    ctx.simple_framebuffer(SIZE).use()
    ctx.clear(0.2, 0.4, 0.6)
    yield Stage(ctx)
    ctx.release()


def normal_at(frame, y, x):
    return frame.passes["normal"][y, x] / 127.5 - 1


def test_ground_has_its_analytic_depth_and_sky_has_none(stage):
    frame = stage.shoot()
    rows = np.arange(HEIGHT // 2 + 2, HEIGHT)
    expected = EYE_HEIGHT * PIXELS_A_UNIT / (rows + 0.5 - HEIGHT / 2)
    assert frame.passes["depth"][rows, 7] == pytest.approx(expected, rel=2e-3)
    assert normal_at(frame, 100, 7) == pytest.approx((0, 1, 0), abs=0.01)
    assert not frame.passes["depth"][: HEIGHT // 2].any()
    assert [frame.materials[frame.passes["material"][y, 0]].name for y in (0, -1)] == ["sky", "road"]
    assert np.abs(frame.passes["world"][rows, :, 1]).max() < 0.01


def test_a_turned_cube_has_analytic_depth_and_world_normals(stage):
    frame = stage.shoot((Car(), pose(turn=(0, math.pi / 4, 0))))
    slope = 5.5 / PIXELS_A_UNIT
    assert frame.passes["depth"][60, 85] == pytest.approx((10 - math.sqrt(2)) / (1 - slope), rel=1e-3)
    assert normal_at(frame, 60, 85) == pytest.approx((0.707, 0, 0.707), abs=0.01)
    assert normal_at(frame, 60, 74) == pytest.approx((-0.707, 0, 0.707), abs=0.01)
    from_the_side = np.linalg.inv(pose(10, EYE_HEIGHT, -10, turn=(0, math.pi / 2, 0)))
    assert normal_at(stage.shoot((Car(), pose()), view=from_the_side), 60, 80) == pytest.approx(
        (1, 0, 0), abs=0.01
    )


def test_scenery_continues_behind_entities(stage):
    bare, busy = stage.shoot(), stage.shoot((Car(), pose()))
    assert (busy.passes["instance"] > 0).sum() == 20 * 20
    assert np.array_equal(busy.passes["scenery_depth"], bare.passes["depth"])
    assert np.array_equal(busy.passes["material"], bare.passes["material"])


def test_a_state_is_hinted_or_comes_from_motion(stage):
    car, seen = Car(), []
    for x, state in [(0, None), (1, None), (2, None), (3, "attack")]:
        stage.scene.entity(car, stage.cube, pose(x=x), state=state)
        seen += [(e.state, round(e.state_age, 3), round(e.age, 3)) for e in stage.shoot().entities]
    assert seen == [("idle", 0, 0), ("move", 0, 0.1), ("move", 0.1, 0.2), ("attack", 0, 0.3)]


def test_entity_fields(stage):
    car = Car()
    (first,) = stage.shoot((car, pose())).entities
    assert (first.kind, first.box, first.color) == ("Car", (70, 50, 20, 20), (51, 102, 153))
    (moved,) = stage.shoot((car, pose(x=0.5, turn=(0, -0.7, 0), scale=(2, 0.5, 1)))).entities
    assert moved.id == first.id
    assert (*moved.position, *moved.size) == pytest.approx((0.5, 2, -10, 4, 1, 2))
    assert (*moved.velocity, moved.distance, moved.heading, moved.height) == pytest.approx(
        (5, 0, 0, 0.5, 0.7, 1)
    )


@pytest.mark.parametrize("turn", [(0, 0, 0), (0, math.pi, 0), (1, -2, 0.5), (3, 0.1, 0.2)])
def test_rotation(stage, turn):
    (entity,) = stage.shoot((Car(), pose(turn=turn, scale=(1, 2, 3)))).entities
    assert Rotation.from_quat(entity.rotation).approx_equal(Rotation.from_rotvec(turn), atol=1e-6)


def test_visible_share_and_order(stage):
    thin = (1, 1, 0.001)
    behind, cover = pose(z=-10, scale=thin), pose(x=1, z=-5, scale=thin)
    on_edge, unseen = pose(x=-80 * 8 / PIXELS_A_UNIT, z=-8, scale=thin), pose(z=20)
    frame = stage.shoot((1, cover), (2, behind), (3, on_edge), (4, unseen))
    assert [entity.position[2] for entity in frame.entities] == [-10, -8, -5]
    assert [entity.visible for entity in frame.entities] == pytest.approx([0.5, 0.5, 1], abs=0.06)


def test_many_entities_and_one_across_the_near_plane(stage):
    crowd = [(i, pose(i % 20 - 10, i // 20 + 1, -20, scale=(0.4, 0.4, 0.01))) for i in range(200)]
    frame = stage.shoot(*crowd, ("wall", pose(x=3, z=0, scale=(1, 1, 4))))
    assert len(frame.entities) == 201
    assert min(entity.visible for entity in frame.entities[:200] if entity.position[0] < 8) > 0.6
    assert frame.entities[-1].box[0] == 80 + 2 * PIXELS_A_UNIT / 4


def test_parts_make_one_entity(stage):
    car = Car()
    (entity,) = stage.shoot((car, pose()), (car, pose(x=3))).entities
    assert (*entity.position, *entity.size) == pytest.approx((1.5, 2, -10, 5, 2, 2))


@pytest.mark.parametrize("make", [Car, dict])
def test_ids_are_never_reused(stage, make):
    assert len({stage.shoot((make(), pose())).entities[0].id for _ in range(5)}) == 5


def test_pictures_are_top_row_first_both_ways(stage):
    stage.ctx.clear(1, 0, 0, viewport=(0, HEIGHT - 10, WIDTH, 10))
    hud = np.zeros((HEIGHT, WIDTH, 4), np.uint8)
    hud[0] = 255
    picture = stage.session.picture = np.random.default_rng(0).integers(0, 256, (HEIGHT, WIDTH, 3), np.uint8)
    frame = stage.shoot(hud=hud, effects=np.zeros_like(hud))
    hud[:] = 0
    assert frame.passes["color"][[0, -1], 0].tolist() == [[255, 0, 0], [51, 102, 153]]
    assert frame.passes["hud"][0].all()
    assert "effects" not in frame.stored
    assert stage.shown
    assert stage.ctx.fbo.read() == picture[::-1].tobytes()


@pytest.mark.parametrize("styled", [False, True])
def test_the_games_gl_state_survives(stage, styled):
    ctx = stage.ctx
    program = ctx.program(
        "#version 330\nvoid main() { gl_Position = vec4(ivec2(gl_VertexID & 1, gl_VertexID / 2), 0, 1); }",
        "#version 330\nuniform sampler2D t; out vec4 c; void main() { c = texture(t, vec2(0)); }",
    )
    quad, texture = ctx.vertex_array(program, []), ctx.texture((1, 1), 4, bytes([255, 0, 0, 128]))
    texture.use(0)
    ctx.enable_only(moderngl.BLEND)
    ctx.viewport = (8, 4, 101, 51)

    def draw():
        ctx.clear(0, 1, 0)
        quad.render(vertices=3)
        return ctx.fbo.read()

    before = draw()
    stage.session.picture = np.zeros((51, 101, 3), np.uint8) if styled else None
    assert stage.shoot((Car(), pose())).size == (101, 51)
    assert (ctx.fbo.read() != before) == styled
    assert draw() == before
    assert ctx.error == "GL_NO_ERROR"


def test_a_resized_viewport(stage):
    stage.session.picture = np.zeros((HEIGHT, WIDTH, 3), np.uint8)
    stage.shoot()
    stage.ctx.viewport = (0, 0, 33, 21)
    assert stage.shoot().passes["depth"].shape == (21, 33)
    assert not stage.shown


def test_an_idle_session_is_never_asked(stage):
    stage.session.active = False
    stage.scene.entity(Car(), None, "anything")
    assert stage.scene.present() is False
    assert stage.session.index == 0


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [
        ({"view": VIEW.T}, "matrix.T"),
        ({"projection": PROJECTION.T}, "matrix.T"),
        ({"view": np.full((4, 4), np.nan)}, "finite"),
        ({"hud": np.zeros((WIDTH, HEIGHT, 4), np.uint8)}, "120, 160, 4"),
    ],
)
def test_mistakes_reach_the_session_with_advice(stage, mistake, advice):
    with pytest.raises(CaptureError, match=advice):
        stage.shoot(**mistake)


@pytest.mark.parametrize("layout", [{"stride": 3}, {"stride": 20}, {"normal": 12}, {"index_size": 8}])
def test_a_bad_layout_is_refused(stage, layout):
    with pytest.raises(CaptureError, match="bytes"):
        Mesh(stage.cube.vertices, **layout)


@pytest.mark.parametrize(
    ("limit", "value", "advice"),
    [
        ("MAX_SIZE", (100, 100), "160x120.*Lower"),
        ("MAX_NAMES", 1, "share a name"),
        ("MAX_NAME_LENGTH", 3, "Shorten"),
    ],
)
def test_a_frame_that_could_not_be_restyled_is_refused(stage, monkeypatch, limit, value, advice):
    monkeypatch.setattr(f"anygame_sdk.frame_limits.{limit}", value)
    with pytest.raises(CaptureError, match=advice):
        stage.shoot()


def test_missing_egl_names_the_package(monkeypatch):
    pygame = pytest.importorskip("pygame")

    def refuse(**_):
        raise Exception("libEGL.so not loaded")

    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(moderngl, "create_context", refuse)
    with pytest.raises(CaptureError, match="libegl1"):
        open_window(SIZE)
    pygame.display.quit()


def test_missing_moderngl_names_the_extra():
    code = "import sys; sys.modules['moderngl'] = None; import anygame_sdk.gl"
    assert '".[gl]"' in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr


def test_the_manuals_example_records(tmp_path):
    pytest.importorskip("pygame")
    manual = (Path(__file__).parents[2] / "docs" / "moderngl.md").read_text(encoding="utf-8")
    (tmp_path / "game.py").write_text(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1])
    record = ["record", "game.py", "-o", "run.agr", "--headless", "--frames", "3"]
    subprocess.run([sys.executable, "-m", "anygame_cli", *record], cwd=tmp_path, check=True)
    with open_clip(tmp_path / "run.agr") as clip:
        assert (len(clip), clip[2].kinds) == (3, ("Pine",))
        assert clip[2].entities[0].visible > 0.8


def test_a_preview_gets_only_the_passes_that_it_wants(stage, monkeypatch):
    car, twin, half_out = Car(), Car(), pose(x=10 / FOCAL * WIDTH / HEIGHT)
    hud = np.full((HEIGHT, WIDTH, 4), 255, np.uint8)
    whole = stage.shoot((car, half_out), hud=hud)
    monkeypatch.setattr("anygame_sdk.gl.scene.wanted_passes", lambda: {"material", "scenery_depth", "hud"})
    stage.scene, stage.session.index = Scene(stage.ctx, stage.session), 1
    first = stage.shoot((car, half_out), hud=hud)
    second = stage.shoot((car, half_out), (twin, pose(z=-5)), hud=hud)
    assert set(first.stored) == {"material", "scenery_depth", "hud"}
    for name, array in first.stored.items():
        assert np.allclose(array, whole.stored[name], rtol=1e-4)
        assert second.stored[name] is array and not array.flags.writeable
    assert first.entities == whole.entities and first.materials == whole.materials
    assert second.entities[0].visible == whole.entities[0].visible < 0.7
    assert second.entities[1].color == whole.entities[0].color == (51, 102, 153)
    hud[0] = 0
    assert not stage.shoot(hud=hud).stored["hud"][0].any() and first.stored["hud"].all()
