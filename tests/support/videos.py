"""Videos as other programs write them."""

from fractions import Fraction

import av
import numpy as np
from av.video.reformatter import ColorRange


def encode(path, pictures, times, *, codec="libx264", crf=30, **quirks):
    """`quirks`: layout, container, rotation, stretch, full_range (but untagged), beep (at that second)."""
    options = {"movflags": "+faststart"} if path.suffix == ".mp4" else {}
    with av.open(str(path), "w", quirks.get("container"), options=options) as container:
        settings = {
            "libx264": {"crf": str(crf), "preset": "veryfast"},
            "libvpx-vp9": {"crf": str(crf), "deadline": "realtime", "cpu-used": "8"},
        }
        stream = container.add_stream(codec, 30, settings.get(codec, {}))
        stream.pix_fmt = quirks.get("layout", "rgb8" if codec == "gif" else "yuv420p")
        stream.codec_context.time_base = Fraction(1, 6000)
        stream.codec_context.thread_count = 1
        if "stretch" in quirks:
            stream.codec_context.sample_aspect_ratio = Fraction(quirks["stretch"])
        if "rotation" in quirks:
            stream.set_display_rotation(quirks["rotation"])
        voice = (
            container.add_stream(quirks.get("voice", "aac"), 48_000, layout="mono")
            if "beep" in quirks
            else None
        )
        for index, (picture, time) in enumerate(zip(pictures, times, strict=True)):
            if not index:
                stream.height, stream.width = picture.shape[:2]
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), "rgb24")
            if quirks.get("full_range"):
                planes = frame.reformat(format="yuv420p", dst_color_range=ColorRange.JPEG).to_ndarray()
                frame = av.VideoFrame.from_ndarray(planes, "yuv420p")
            frame.pts, frame.time_base = round(time * 6000), Fraction(1, 6000)
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
        if voice:
            seconds = np.arange(round(times[-1] * 48_000)) / 48_000
            wave = np.sin(seconds * 5000) * (seconds >= quirks["beep"]) * (seconds < quirks["beep"] + 0.1)
            frame = av.AudioFrame.from_ndarray(0.7 * wave.astype(np.float32)[None], "fltp", "mono")
            frame.sample_rate, frame.pts = 48_000, 0
            container.mux([*voice.encode(frame), *voice.encode(None)])
    return path


def beep_time(path):
    """Seconds from the first picture to the first loud sample."""
    with av.open(str(path)) as container:
        start = next(container.decode(video=0)).time
    with av.open(str(path)) as container:
        for frame in container.decode(audio=0):
            if (loud := np.flatnonzero(np.abs(frame.to_ndarray()[0]) > 0.2)).size:
                return frame.time + loud[0] / frame.sample_rate - start
    return None
