"""Finding people, vehicles and animals with a pretrained detector from transformers."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

import numpy as np
import torch
import transformers

from anygame_sdk.errors import first_line
from anygame_sdk.frame import Array
from anygame_server.datasets.footage.lifting import BODIES
from anygame_server.datasets.store import DatasetError
from anygame_server.datasets.tracks import BoxSighting
from anygame_server.devices import best_device
from anygame_server.evaluation.boxes import ious

_MIN_SCORE = 0.6
_SAME_THING = 0.7  # intersection over union
_SHORTEST_SIDE = 480  # the least that DETR was trained on
#: timm needs torchvision, so DETR's timm backbone is loaded into transformers' own ResNet, which is the same.
_FROM_TIMM = {
    r"model\.conv1\.": "model.embedder.embedder.convolution.",
    r"model\.bn1\.": "model.embedder.embedder.normalization.",
    **{rf"model\.layer{n + 1}\.": f"model.encoder.stages.{n}.layers." for n in range(4)},
    **{rf"(\d)\.conv{n + 1}\.": rf"\1.layer.{n}.convolution." for n in range(3)},
    **{rf"(\d)\.bn{n + 1}\.": rf"\1.layer.{n}.normalization." for n in range(3)},
    r"downsample\.0\.": "shortcut.convolution.",
    r"downsample\.1\.": "shortcut.normalization.",
}


class FootageDetector:
    def __init__(self, name: str) -> None:
        transformers.logging.disable_progress_bar()
        transformers.logging.set_verbosity_error()  # `_load` reports what matters
        try:
            self._processor = transformers.AutoImageProcessor.from_pretrained(name, backend="pil")
            self._model = _load(name).to(best_device(mps=False)).eval()
        except (OSError, ValueError, ImportError) as error:
            raise DatasetError(
                f"Cannot load the detector {name}: {first_line(error)} Give --detector "
                "a hub id or a folder, or put a NAME.boxes.csv beside each video."
            ) from None

    @torch.inference_mode()
    def find(self, picture: Array, frame: int) -> list[BoxSighting]:
        size = dict(self._processor.size)
        if size.get("shortest_edge"):
            size["shortest_edge"] = min(max(min(picture.shape[:2]), _SHORTEST_SIDE), size["shortest_edge"])
        inputs = self._processor(images=picture, size=size, return_tensors="pt").to(self._model.device)
        found = self._processor.post_process_object_detection(
            self._model(**inputs), threshold=_MIN_SCORE, target_sizes=[picture.shape[:2]]
        )[0]
        kept: list[BoxSighting] = []
        for score, label, box in sorted(
            zip(*(found[k].tolist() for k in ("scores", "labels", "boxes")), strict=True), reverse=True
        ):
            kind = self._model.config.id2label[label].lower()
            others = np.array([each.values for each in kept]).reshape(-1, 4)
            if (
                kind in BODIES
                and min(box[2] - box[0], box[3] - box[1]) > 1
                and not (ious(np.array([box]), others) > _SAME_THING).any()
            ):
                kept.append(BoxSighting(frame, kind, tuple(box), score=score))
        return kept


@lru_cache(maxsize=1)
def open_detector(name: str) -> FootageDetector:
    return FootageDetector(name)


def _load(name: str) -> Any:
    config = transformers.AutoConfig.from_pretrained(name)
    backbone, renames = getattr(config, "backbone_config", None), None
    if (
        config.model_type == "detr"
        and getattr(backbone, "backbone", "") == "resnet50"
        and not config.dilation
    ):
        config.backbone_config, renames = transformers.AutoConfig.for_model("resnet"), _FROM_TIMM
    model, report = transformers.AutoModelForObjectDetection.from_pretrained(
        name, config=config, key_mapping=renames, use_safetensors=True, output_loading_info=True
    )
    if report["missing_keys"]:
        raise ValueError(f"its file lacks {len(report['missing_keys'])} of its tensors.")
    return model
