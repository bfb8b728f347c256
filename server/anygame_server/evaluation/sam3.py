"""SAM 3, prompted with the caption's subject phrases, as AnyGameRenderer's benchmark is."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np
from PIL import Image

from anygame_sdk.config import Config
from anygame_sdk.errors import first_line
from anygame_sdk.extras import require_extra
from anygame_sdk.frame import Array, Frame
from anygame_server.backend import Progress
from anygame_server.captions import subject_phrases
from anygame_server.devices import best_device
from anygame_server.evaluation.boxes import ious
from anygame_server.evaluation.detection import SURE, Detections, EvaluationError

if TYPE_CHECKING:
    from torch import Tensor

MODEL = "facebook/sam3"
_WINDOW = 124  # frames tracked at once, which bounds memory
_PROMPT_TOKENS = 32
_SAME_IOU = 0.7
#: What a video model most often invents. Each is a kind of its own, unless a kind has that phrase.
_GENERIC = ("person", "vehicle")


class Sam3Detector:
    """It studies no frame. Its own track ids end with each window, so the benchmark links its masks anew."""

    name = "sam3"

    def __init__(self, config: Config, weights: str | None = None) -> None:
        require_extra("SAM 3", "diffusion")
        self._config = config
        self._model, self._tokenizer = _load(weights or MODEL)
        self._kinds: dict[str, str] = {}  # by phrase

    def calibrate(
        self, frames: Sequence[Frame], pictures: Sequence[Array], progress: Progress
    ) -> Collection[int]:
        kinds = dict.fromkeys(entity.kind for frame in frames for entity in frame.entities)
        self._kinds = {phrase: kind for kind, phrase in subject_phrases(kinds, self._config).items()}
        return ()

    def detect(self, pictures: Iterable[Array]) -> Iterator[Detections]:
        remaining = iter(pictures)
        while window := list(islice(remaining, _WINDOW)):
            yield from self._track(window)

    def _track(self, pictures: list[Array]) -> Iterator[Detections]:
        session = self._session(pictures)
        for picture, output in zip(pictures, self._model.propagate_in_video_iterator(session), strict=True):
            self._forget(session)
            hidden = {*(output.suppressed_obj_ids or ()), *session.hotstart_removed_obj_ids}
            ids = sorted(output.obj_id_to_mask.keys() - hidden)
            phrases = [session.prompts[session.obj_id_to_prompt_id[id]] for id in ids]
            yield from_masks(
                (_full_size(output.obj_id_to_mask[id], picture) for id in ids),
                [float(output.obj_id_to_score[id]) for id in ids],
                [self._kinds.get(phrase, phrase) for phrase in phrases],
                generic=[phrase not in self._kinds for phrase in phrases],
            )

    def _forget(self, session: Any) -> None:
        """transformers keeps several MB for each object and frame, though it looks only a few frames back."""
        tracker = self._model.config.tracker_config
        reach = max(tracker.num_maskmem, tracker.max_object_pointers_in_encoder)
        for memory in session.output_dict_per_obj.values():
            frames = memory["non_cond_frame_outputs"]
            for index in sorted(frames)[:-reach]:
                del frames[index]

    def _session(self, pictures: list[Array]) -> Any:
        """What `Sam3VideoProcessor` makes, but resized a frame at a time, so that sizes may differ."""
        import torch
        from transformers.models.sam3_video.modeling_sam3_video import Sam3VideoInferenceSession

        side, device, dtype = self._model.config.image_size, self._model.device, self._model.dtype
        video = torch.empty(len(pictures), 3, side, side, dtype=dtype)
        for index, picture in enumerate(pictures):
            square = np.array(Image.fromarray(picture).resize((side, side), Image.Resampling.BILINEAR))
            video[index] = torch.from_numpy(square).permute(2, 0, 1) / 127.5 - 1
        session = Sam3VideoInferenceSession(
            video, side, side, inference_device=device, inference_state_device=device, dtype=dtype
        )
        for phrase in dict.fromkeys([*self._kinds, *_GENERIC]):
            tokens = self._tokenizer(
                phrase, return_tensors="pt", padding="max_length", truncation=True, max_length=_PROMPT_TOKENS
            ).to(device)
            prompt = session.add_prompt(phrase)
            session.prompt_input_ids[prompt] = tokens.input_ids
            session.prompt_attention_masks[prompt] = tokens.attention_mask
        return session


def from_masks(
    masks: Iterable[Array], scores: Sequence[float], kinds: Sequence[str], *, generic: Sequence[bool]
) -> Detections:
    """A detection for each mask that is not empty.

    Of two phrases that find one thing, a kind's own is kept before a `generic` one, and then the surer.
    """
    rows, shapes = [], []
    for row, mask in enumerate(masks):
        ys, xs = np.nonzero(mask)
        if len(ys):
            rows.append(row)
            shapes.append((xs.min(), ys.min(), xs.max() + 1, ys.max() + 1, xs.mean() + 0.5, ys.mean() + 0.5))
    boxes, centroids = np.hsplit(np.array(shapes, float).reshape(-1, 6), [4])
    sureness = np.array(scores, float)[rows]
    found = Detections(boxes, centroids, sureness.clip(SURE, 1), np.array(kinds, object)[rows])
    found = found[np.lexsort((-sureness, np.array(generic, bool)[rows]))]
    return found[np.triu(ious(found.boxes, found.boxes), 1).max(0, initial=0) <= _SAME_IOU]


def _full_size(logits: Tensor, picture: Array) -> Array:
    from torch.nn.functional import interpolate

    return (interpolate(logits[None].float(), picture.shape[:2], mode="bilinear")[0, 0] > 0).cpu().numpy()


def _load(weights: str) -> tuple[Any, Any]:
    import torch
    from transformers import AutoTokenizer
    from transformers.models.sam3_video import modeling_sam3_video

    from anygame_server.evaluation import mask_tools

    modeling_sam3_video.cv_utils_kernel = mask_tools
    device = best_device(mps=False)
    dtype = torch.bfloat16 if device.type == "cuda" else torch.float32
    try:
        model, report = modeling_sam3_video.Sam3VideoModel.from_pretrained(
            weights, dtype=dtype, use_safetensors=True, output_loading_info=True
        )
        tokenizer = AutoTokenizer.from_pretrained(weights)
    except (OSError, ValueError) as error:
        raise EvaluationError(
            f"Cannot load SAM 3 from {weights}: {first_line(error)}\n"
            f"Accept the licence of {MODEL} on Hugging Face and run `hf auth login`, or give --model FOLDER."
        ) from None
    if report["missing_keys"]:
        raise EvaluationError(f"{weights} is not a whole SAM 3 video model. Give a copy of {MODEL}.")
    return model.to(device).eval(), tokenizer
