"""Where a checkpoint comes from: a folder, a hub id, or the name of a scene that the authors published."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

from huggingface_hub import snapshot_download

from anygame_sdk.errors import first_line
from anygame_server.backend import HUB_ID_FORM
from anygame_server.framediffuser.card import CARD_FILE, Card, CheckpointError, read_card
from anygame_server.framediffuser.gbuffer import Conventions

PUBLISHED = "Obeisswenger/FrameDiffuser-Models"
#: The prompt that goes with each scene's weights, from the authors' inference_configs.json (MIT licence).
SCENES = {
    "DowntownWest": (
        "A mid-western downtown shopping street on a sunny day, colorful storefronts, urban architecture"
    ),
    "Hillside": (
        "Interior of a modern apartment at night, bright ambient lighting from lamps, "
        "contemporary furniture, warm atmosphere"
    ),
    "CityPark": "A photorealistic urban park on a sunny day",
    "CitySample": "A photorealistic metropolitan city with skyscrapers and streets under overcast grey skies",
    "ElectricDreams": "A photorealistic lush rainforest on a sunny day",
    "DerelictCorridor": "A photorealistic derelict corridor, industrial abandoned interior",
}

_CHOICES = f"Give a folder from `agr train framediffuser`, or a published scene: {', '.join(SCENES)}."


@dataclass(frozen=True)
class CheckpointSource:
    """A checkpoint of which only the card has been read."""

    card: Card
    folder: Path  # within `repository`, if there is one
    repository: str | None = None

    def on_base(self, base: str) -> CheckpointSource:
        return replace(self, card=self.card.model_copy(update={"base": base or self.card.base}))

    def fetch(self) -> Path:
        if self.repository is None:
            return self.folder
        kinds = [(self.folder / pattern).as_posix() for pattern in ("*.json", "*.safetensors")]
        return _download(self.repository, kinds) / self.folder


def find_source(weights: str) -> CheckpointSource:
    if Path(weights).is_dir():
        return _in_folder(Path(weights).resolve())
    if Path(weights).exists():
        raise CheckpointError(f"{weights} is a file, and a checkpoint is a folder. {_CHOICES}")
    for scene in SCENES:
        if scene.lower() == weights.lower():
            return CheckpointSource(_published_card(scene), Path(scene), PUBLISHED)
    if HUB_ID_FORM.fullmatch(weights) and weights != PUBLISHED:
        return CheckpointSource(read_card(_download(weights, [CARD_FILE])), Path(), weights)
    raise CheckpointError(f"There is no folder or scene named {weights}. {_CHOICES}")


def _in_folder(folder: Path) -> CheckpointSource:
    if not (folder / "controlnet").is_dir():
        raise CheckpointError(f"{folder} is not a checkpoint: it has no controlnet folder. {_CHOICES}")
    is_published = folder.name in SCENES and not (folder / CARD_FILE).exists()
    return CheckpointSource(_published_card(folder.name) if is_published else read_card(folder), folder)


def _published_card(scene: str) -> Card:
    """The authors exported Unreal's own normals, and there z is up."""
    return Card(prompt=SCENES[scene], conventions=Conventions(normals="z-up"))


def _download(repository: str, patterns: list[str]) -> Path:
    try:
        return Path(snapshot_download(repository, allow_patterns=patterns))
    except (OSError, ValueError) as error:
        raise CheckpointError(
            f"{repository} is not a folder here, and the Hugging Face Hub did not give it "
            f"({first_line(error)}). Check the name, the connection and the free disk, or give a "
            "checkpoint's folder."
        ) from None
