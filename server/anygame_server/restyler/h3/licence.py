"""H3's licence, which whoever runs the published weights accepts once."""

from __future__ import annotations

from contextlib import suppress
from datetime import date

from anygame_sdk.folders import config_folder
from anygame_server.restyler import ModelError
from anygame_server.restyler.weights import Weights

URL = "https://huggingface.co/MiniMaxAI/MiniMax-H3/blob/main/LICENSE"


def require_licence(weights: Weights, accepted: bool) -> None:
    """Raise unless the licence is accepted now or was before. A small model of your own needs none."""
    if not weights.full_size:
        return
    record = config_folder() / "minimax-h3-licence-accepted.txt"
    if record.exists():
        return
    if not accepted:
        raise ModelError(
            f"MiniMax H3 and its LoRAs are under the MiniMax H3 Community License: {URL} . It is reported "
            "to exclude the US, the EU, the UK and South Korea, and to bar training other models on its "
            "output. Read it, and if you can accept it, add --accept-licence once. A server's operator "
            "writes accept_licence = true in its models file."
        )
    with suppress(OSError):  # with a read-only home, it is asked for each time
        record.parent.mkdir(parents=True, exist_ok=True)
        record.write_text(f"{date.today()} {URL}\n", "utf-8")
