import math
import re

import numpy as np
import pytest
from click.testing import CliRunner

from anygame_cli import main
from anygame_sdk.frame.passes.camera import project
from anygame_sdk.video import write_pictures
from anygame_server.datasets import DatasetError, open_dataset
from anygame_server.datasets.box_files import read_boxes
from anygame_server.datasets.footage.lifting import Viewpoint, find_viewpoint, lift
from anygame_server.datasets.tracks import BoxSighting, BoxTrack, tracks_of
from anygame_server.solids import SHAPES, Solid, bounds, distances

SIZE = (320, 180)
VIEW = Viewpoint(SIZE, 448, 0.25, 5.0)
TABLE = "frame,id,kind,left,top,width,height\n0,a,car,10,20,30,15\n1,a,car,12.5,20,30,15\n"


def mask_of(solid, shape):
    return np.isfinite(distances(solid, shape, VIEW.camera, SIZE, (0, 0, *SIZE)))


def extent(mask):
    ys, xs = np.nonzero(mask)
    return xs.min(), ys.min(), xs.max() + 1, ys.max() + 1


def test_tracks_keep_their_identity_through_a_crossing_and_a_miss():
    sightings = [BoxSighting(4, "person", (200, 0, 210, 30), score=0.7)]
    for frame in range(12):
        for x, top in [(6 * frame, 0), (66 - 6 * frame, 2)]:
            if (frame, top) != (8, 0):
                sightings.append(
                    BoxSighting(frame, "person", (x, top, x + 12, top + 30), score=0.7 + frame / 40)
                )
    right, left = tracks_of(sightings, np.arange(12) / 6)
    assert (len(right.times), len(left.times)) == (11, 12)
    assert set(right.values[:, 1]) == {0} and set(left.values[:, 1]) == {2}
    assert right.steadied().at(8 / 6, 0.1) == pytest.approx([48, 0, 60, 30])


def test_a_track_is_away_beyond_its_ends_and_in_long_gaps():
    track = BoxTrack("person", np.array([0, 0.1, 3, 3.1]), np.ones((4, 4)))
    assert [track.at(time, 0.05) is None for time in (-1, 0.14, 1.5, 3.05, 4)] == [
        True,
        False,
        True,
        False,
        True,
    ]


def test_the_camera_is_found_from_people_on_the_ground():
    tracks = []
    for z in (12, 16, 22, 30, 45):
        (head, foot), _ = project(VIEW.camera, SIZE, np.array([[0, 1.7, -z], [0, 0, -z]]))
        tracks.append(BoxTrack("person", np.arange(9), np.tile([150, head[1], 170, foot[1]], (9, 1))))
    found = find_viewpoint(tracks, SIZE)
    assert (found.pitch, found.height) == pytest.approx((0.25, 5.0), rel=0.05)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_lifted_solid_fills_the_box_that_it_came_from(shape):
    for kind, box in [("person", (60, 70, 82, 120)), ("car", (170, 60, 280, 115)), ("kite", (20, 5, 50, 30))]:
        solid = lift(np.array(box, float), kind, 0.5, VIEW, shape)
        assert extent(mask_of(solid, shape)) == pytest.approx(box, abs=1.5)


def test_the_four_shapes_differ():
    solid = Solid(np.array([0, 1.5, -14]), np.array([3.0, 3, 3]), 0.6)
    box, wire, cylinder, ellipsoid = (mask_of(solid, shape) for shape in SHAPES)
    assert box.sum() > cylinder.sum() > ellipsoid.sum() > 2 * wire.sum() > 0
    assert not (wire & ~box).any()
    assert bounds(Solid(np.array([0, 1.5, 14]), solid.sides, 0), "box", VIEW.camera, SIZE) is None


def test_a_3d_box_is_drawn_where_its_camera_saw_it(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("frame,id,kind,x,y,z,length,height,width,yaw,focal\n0,1,car,2,1,20,4,1.5,2,90,400\n")
    (track,) = tracks_of(read_boxes(path, 1), [0.0])
    view = find_viewpoint([track], SIZE)
    solid = lift(track.values[0], "car", 0, view, "box")
    assert (view.height, solid.heading) == (1.75, math.pi / 2)
    assert bounds(solid, "box", view.camera, SIZE) == (178, 94, 49, 35)  # 400 * 1 / 22 right of the middle


def test_tables_read_the_same_however_they_are_saved(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text(
        TABLE.title().replace("A,", "a,").replace(",", " , ") + "\n,,,\n", "utf-8-sig", newline="\r\n"
    )
    assert read_boxes(path, 2) == [
        BoxSighting(0, "car", (10, 20, 40, 35), "a"),
        BoxSighting(1, "car", (12.5, 20, 42.5, 35), "a"),
    ]
    path.write_text("1,7.0,10,20,30,15,1,1,1\n1,8,10,20,30,15,0,7,1\n2,-1,10,20,30,15,0.8,-1,-1,-1\n")
    assert [(each.frame, each.kind, each.id) for each in read_boxes(path, 2)] == [
        (0, "person", "7"),
        (1, "person", None),
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (",", ";", "first line must name"),
        ("12.5", "12,5", "line 3: it has more cells"),
        ("12.5", "nan", "line 3: left is 'nan'"),
        ("20,30,15\n1", "20,0,15\n1", "line 2: width"),
        ("\n1,", "\n2,", "frames 0 to 1, not 2"),
        ("\n1,", "\n0,", "already"),
    ],
)
def test_mistakes_in_a_table_name_their_line(tmp_path, old, new, message):
    (tmp_path / "a.csv").write_text(TABLE.replace(old, new))
    with pytest.raises(DatasetError, match=message):
        read_boxes(tmp_path / "a.csv", 2)


def test_footage_becomes_pairs_in_every_shape_and_a_cut_is_skipped(tmp_path):
    pictures, rows = np.full((14, 90, 160, 3), 150, np.uint8), ["frame,left,top,width,height"]
    pictures[13] = 60
    for index, picture in enumerate(pictures):
        picture[30:70, 40 + 3 * index : 56 + 3 * index] = 0
        rows.append(f"{index},{40 + 3 * index},30,16,40")
    write_pictures(tmp_path / "street.mp4", pictures, np.arange(14) / 24)
    (tmp_path / "street.boxes.csv").write_text("\n".join(rows))
    (tmp_path / "street.toml").write_text("[descriptions]\nperson = 'a monk'\n[caption]\nsetting = 'a yard'")
    options = ["-o", str(tmp_path / "set"), "--mix", "0/0/1", "--frames", "4", "--size", "192x180"]
    result = CliRunner().invoke(main, ["dataset", str(tmp_path), *options])
    assert "Skipped 1 of street: there is a cut" in result.stdout
    dataset = open_dataset(tmp_path / "set")
    assert len({pair.details["shape"] for pair in dataset.pairs()}) >= 3
    for pair in dataset.pairs():
        primitive, target = (dataset.video(pair, name)[3] for name in ("primitive", "target"))
        assert extent(np.ptp(primitive, axis=-1) > 100) == pytest.approx(extent(target[..., 0] < 75), abs=2)
        assert re.search(
            rf"is a monk, .* the {pair.details['colors']['person']} {pair.details['shape']} ", pair.caption
        )
        assert "The setting is a yard." in pair.caption


def test_timms_names_cover_the_whole_resnet():
    transformers, torch = pytest.importorskip("transformers"), pytest.importorskip("torch")
    from anygame_server.datasets.footage.detection import _FROM_TIMM

    names = ["conv1", "bn1"]
    for stage, depth in enumerate((3, 4, 6, 3), 1):
        names += [f"layer{stage}.0.downsample.{part}" for part in (0, 1)]
        names += [
            f"layer{stage}.{n}.{part}{k}" for n in range(depth) for part in ("conv", "bn") for k in (1, 2, 3)
        ]
    names = [f"model.{name}.weight" for name in names]
    for old, new in _FROM_TIMM.items():
        names = [re.sub(old, new, name) for name in names]
    with torch.device("meta"):
        wanted = transformers.ResNetBackbone(transformers.ResNetConfig()).state_dict()
    assert set(names) == {f"model.{name}" for name in wanted if name.endswith("weight")}


def test_a_detector_in_a_folder_gives_pixels_and_drops_repeats(tmp_path):
    transformers, torch = pytest.importorskip("transformers"), pytest.importorskip("torch")
    from anygame_server.datasets.footage.detection import FootageDetector

    backbone = transformers.ResNetConfig(
        embedding_size=4, hidden_sizes=[8], depths=[1], out_features=["stage1"]
    )
    sizes = {"d_model": 16, "encoder_layers": 1, "decoder_layers": 1, "num_queries": 3}
    config = transformers.DetrConfig(backbone_config=backbone, id2label={0: "vase", 1: "dog"}, **sizes)
    model = transformers.DetrForObjectDetection(config)
    with torch.no_grad():
        for layer, bias in [
            (model.class_labels_classifier, [0, 9, 0]),
            (model.bbox_predictor.layers[-1], [0] * 4),
        ]:
            layer.weight.zero_()
            layer.bias.copy_(torch.tensor(bias))
    model.save_pretrained(tmp_path)
    transformers.DetrImageProcessorPil(size={"shortest_edge": 32, "longest_edge": 64}).save_pretrained(
        tmp_path
    )
    (found,) = FootageDetector(str(tmp_path)).find(np.zeros((40, 80, 3), np.uint8), 7)
    assert (found.frame, found.kind, found.values) == (7, "dog", (20, 10, 60, 30))
    (tmp_path / "model.safetensors").unlink()
    with pytest.raises(DatasetError, match="--detector"):
        FootageDetector(str(tmp_path))
