"""The SAM 3 detector, on a tiny random model of the published classes."""

import numpy as np
import pytest

from support.frames import make_frame, write_clip

torch = pytest.importorskip("torch")
pytest.importorskip("transformers")

from anygame_sdk import open_clip  # noqa: E402
from anygame_sdk.config import parse_config  # noqa: E402
from anygame_server.evaluation import EvaluationError, evaluate, sam3  # noqa: E402


@pytest.fixture
def weights(tiny_settings):
    return tiny_settings("sam3")["weights"]


def test_it_is_prompted_with_the_subjects_and_scores_every_frame(weights, tmp_path, monkeypatch):
    monkeypatch.setattr(sam3, "_WINDOW", 3)
    detector = sam3.Sam3Detector(parse_config('[descriptions]\nSlime = "a jelly cube"', "agr.toml"), weights)
    with open_clip(write_clip(tmp_path / "run.agr", 4, entities=2, fps=4)) as clip:
        pictures = [frame.passes["color"] for frame in clip]
        result = evaluate(clip, pictures, detector=detector)
    prompts = detector._session(pictures[:1]).prompts
    assert list(prompts.values()) == ["knight", "jelly cube", "person", "vehicle"]
    assert (result.detector, result.calibration_frames) == ("sam3", [])
    assert 0 <= result.scores["hallucination_rate"] <= 1
    found = next(detector.detect(pictures[:1]))
    assert len(found) and set(found.kinds) <= {"Knight", "Slime", "person", "vehicle"}
    assert (found.boxes >= 0).all() and (found.boxes <= (96, 64, 96, 64)).all()


def test_old_frames_are_forgotten_and_that_changes_nothing(weights, monkeypatch):
    detector, held = sam3.Sam3Detector(parse_config("", "agr.toml"), weights), []
    model, forget = detector._model, detector._forget
    model.hotstart_delay = 0
    for config in (model.config.tracker_config, model.tracker_model.config):
        config.num_maskmem = config.max_object_pointers_in_encoder = model.tracker_model.num_maskmem = 2
    pictures = [make_frame(index).passes["color"] for index in range(6)]

    def last_masks(forget):
        masks = []

        def watched(session):
            forget(session)
            memory = session.output_dict_per_obj[0]["non_cond_frame_outputs"]
            masks.append((len(memory), memory.get(5, {}).get("pred_masks")))

        monkeypatch.setattr(detector, "_forget", watched)
        list(detector.detect(pictures))
        held.append(masks[-1][0])
        return masks[-1][1]

    assert torch.equal(last_masks(forget), last_masks(lambda session: None))
    assert held == [2, 5]


def test_overlaps_and_specks_are_removed_with_no_code_from_the_hub(weights):
    from transformers.models.sam3_video.modeling_sam3_video import fill_holes_in_mask_scores, nms_masks

    sam3.Sam3Detector(parse_config("", "agr.toml"), weights)
    masks = -torch.ones(3, 12, 12)
    masks[0, :6, :6] = masks[1, :6, :7] = masks[2, 8:, 8:] = 1
    assert nms_masks(torch.tensor([0.6, 0.9, 0.7]), masks, 0.5, 0.5).tolist() == [False, True, True]
    spoiled = masks.clone()
    spoiled[0, 2, 2], spoiled[1, 9, 9] = -1, 1
    assert torch.equal(fill_holes_in_mask_scores(spoiled[:, None], 2)[:, 0] > 0, masks > 0)


def test_masks_give_boxes_and_centroids_and_one_thing_is_found_once():
    masks = np.zeros((4, 20, 30), bool)
    masks[0, 2:6, 10:14] = masks[1, 2:6, 10:14] = True
    masks[3, 10, 0:4] = masks[3, 10:15, 0] = True
    scores, kinds = [0.7, 0.9, 1.0, 0.6], ["Wolf", "Dog", "Nothing", "Corner"]
    generic = sam3.from_masks(masks, scores, kinds, generic=[False, True, False, True])
    assert generic.kinds.tolist() == ["Wolf", "Corner"]
    found = sam3.from_masks(masks, scores, kinds, generic=[False] * 4)
    assert found.kinds.tolist() == ["Dog", "Corner"]
    assert found.boxes.tolist() == [[10, 2, 14, 6], [0, 10, 4, 15]]
    assert found.centroids.tolist() == [[12, 4], [1.25, 11.75]]


def test_a_folder_without_the_model_is_refused(tmp_path):
    with pytest.raises(EvaluationError, match="Cannot load SAM 3"):
        sam3.Sam3Detector(parse_config("", "agr.toml"), str(tmp_path))
