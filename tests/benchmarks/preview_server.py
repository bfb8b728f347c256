"""The server of the preview benchmark. It prints its address, then figures for each line that it reads."""

import json
import sys
import tempfile
from pathlib import Path

import psutil
from stopwatch import Stopwatch, wrap

from anygame_sdk.client.address import Address
from anygame_server.backend import Backend
from anygame_server.service import registry
from anygame_server.service.passthrough import Passthrough
from anygame_server.service.server import serving

STAGES = {
    "pass derivation": ["anygame_sdk.frame.passes:Passes.__getitem__"],
    "decode": ["anygame_sdk.client.wire:FrameReceiver.decode"],
    "encode": ["anygame_server.service.live:encode_picture"],
}
BACKEND_STAGES = {
    "look": {
        "scenery": ["anygame_sdk.looks.scenery.painter:SceneryPainter.paint"],
        "network": ["anygame_sdk.looks.scenery.quantised:QuantisedNetwork.__call__"],
        "sprites": [
            "anygame_sdk.looks.painting.sprites:SpriteComposer.compose",
            "anygame_sdk.looks.painting.array:ArrayPainter.paint",
        ],
        "other rendering": ["anygame_sdk.looks.renderer:LookRenderer.render"],
    },
    "passthrough": {},
    "stylization": {"other rendering": ["__main__:Stylization.render"]},
}


class Stylization(Passthrough):
    """OpenCV's filter with its default settings, on one thread like a look."""

    def __init__(self, options):
        import cv2

        cv2.setNumThreads(1)
        self._filter = cv2.stylization

    def render(self, frame):
        return self._filter(frame.passes["color"])


def peak_bytes():
    if sys.platform == "win32":
        return psutil.Process().memory_info().peak_wset
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def main(backend):
    registry.BACKENDS["stylization"] = Backend(open_live=Stylization)
    stopwatch, reading = Stopwatch(STAGES | BACKEND_STAGES[backend]), {"pictures": 0, "process": 0}

    def count(function, *args, **kwargs):
        """Read between pictures, as a slow backend is nearly always halfway through one."""
        nonlocal reading
        function(*args, **kwargs)
        reading = stopwatch.read() | {"pictures": reading["pictures"] + 1}

    wrap(STAGES["encode"][0], count)
    with tempfile.TemporaryDirectory() as folder, serving(Address("127.0.0.1", 0), Path(folder)) as address:
        print(address, flush=True)
        for _ in sys.stdin:
            print(json.dumps([reading, peak_bytes()]), flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
