"""The CPU time that a frame's passes cost FrameDiffuser, with motion for the warp, stretched to 512x512.

python tests/benchmarks/framediffuser_passes.py CLIP... [--look LOOK]
"""

import argparse
import time
from pathlib import Path

import torch

from anygame_sdk import open_clip
from anygame_sdk.looks.format import find_look
from anygame_sdk.looks.gbuffer import LookPasses
from anygame_server.devices import best_device
from anygame_server.framediffuser.engine import DiffuserEngine
from anygame_server.framediffuser.gbuffer import frame_gbuffer, frame_motion
from anygame_server.framediffuser.hardware import Tuning
from anygame_server.framediffuser.presets import PRESETS
from anygame_server.framediffuser.settings import DiffuserSettings
from anygame_server.framediffuser.stream import DiffuserStream

FRAMES, WARM_UP = 120, 5


def milliseconds(work, path):
    """The mean, which includes any time spent spinning while the GPU works."""
    with open_clip(path) as clip:
        frames = list(clip[-FRAMES:])
        for frame in frames:
            dict(frame.stored)  # a live frame arrives unpacked
        for frame in frames[:WARM_UP]:
            work(frame)
        started = time.process_time()
        for frame in frames[WARM_UP:]:
            work(frame)
        return 1e3 * (time.process_time() - started) / (len(frames) - WARM_UP)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clips", nargs="+", type=Path)
    parser.add_argument("--look", help="also time painting this look's passes")
    options = parser.parse_args()
    torch.set_num_threads(1)
    device, card = best_device(), PRESETS["sd15"].card
    model = PRESETS["compact"].random_model(card)
    stream = DiffuserStream(DiffuserEngine(model, Tuning(device, fuse=False)), DiffuserSettings(warp=True))
    print(torch.cuda.get_device_name() if device.type == "cuda" else device, "PyTorch", torch.__version__)
    for path in options.clips:
        ways = {
            "in NumPy, as in training": lambda frame: (
                frame_gbuffer(frame, card.size, card.conventions),
                frame_motion(frame, card.size),
            ),
            "on the device, as in play": stream.read,
        }
        if options.look:
            with open_clip(path) as clip:
                ways["more for the look"] = LookPasses(find_look(options.look), clip.config).paint
        for name, work in ways.items():
            print(f"{path.name}: {milliseconds(work, path):.2f} ms {name}", flush=True)


if __name__ == "__main__":
    main()
