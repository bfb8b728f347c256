"""One run for capture_cost.py: GAME_JSON TOOL FOLDER.

The game plays on the virtual clock, so every tool sees the same frames. It runs flat out until near its end,
and then in real time. Its thread's cost is all the time that it did not ask to sleep, waits for the
interpreter lock and for a full queue included.
"""

import json
import sys
import time
from pathlib import Path

import pygame

import anygame_sdk as agr
from anygame_sdk.messages import Faults
from anygame_sdk.play.game import find_game, find_module
from anygame_sdk.play.pipeline import FramePipeline
from anygame_sdk.play.plan import PlayPlan, complete
from anygame_sdk.play.runner import PygameRun

SETTLING, MEASURED = 100, 150  # frames
SAMPLED = 10  # frames of the clip that Rerun is given in turn, decoded beforehand


class Nothing:
    def __init__(self, pipeline, folder):
        pipeline.capture.install = lambda: None
        pipeline._count = lambda: setattr(pipeline, "frames", pipeline.frames + 1)

    def start(self):
        pass

    def frame(self, index):
        pass

    def finish(self):
        """Bytes for each frame."""
        return 0


class Anygame:
    def __init__(self, pipeline, folder):
        self.pipeline, self.path = pipeline, folder / "run.agr"
        pipeline.record(self.path, game="benchmark")
        pipeline._writer.write = lambda frame: None

    def start(self):
        del self.pipeline._writer.write

    def frame(self, index):
        pass

    def finish(self):
        return self.path.stat().st_size / len(agr.open_clip(self.path))


class Rerun(Nothing):
    """It is handed finished passes, so it pays nothing for finding them."""

    def __init__(self, pipeline, folder):
        import rerun

        super().__init__(pipeline, folder)
        self.rerun, self.path, self.logged = rerun, folder / "run.rrd", 0
        clip = agr.open_clip(folder / "run.agr")
        frames = [clip[index] for index in range(0, len(clip), max(1, len(clip) // SAMPLED))]
        self.frames = [(dict(frame.stored), frame.entities) for frame in frames]
        rerun.init("benchmark")
        rerun.save(self.path)

    def frame(self, index):
        rerun = self.rerun
        passes, entities = self.frames[index % len(self.frames)]
        rerun.set_time("frame", sequence=index)
        for name, pixels in passes.items():
            rerun.log(name, rerun.Image(pixels) if pixels.ndim == 3 else rerun.SegmentationImage(pixels))
        if entities:
            boxes, kinds = [entity.box for entity in entities], [entity.kind for entity in entities]
            rerun.log("boxes", rerun.Boxes2D(array=boxes, array_format=rerun.Box2DFormat.XYWH, labels=kinds))
        self.logged += 1

    def finish(self):
        self.rerun.disconnect()
        return self.path.stat().st_size / self.logged


class ScreenRecord(Nothing):
    """It keeps the final picture alone, raw and in memory. Saving comes after play and is not counted."""

    def start(self):
        from pygame_screen_record import ScreenRecorder

        self.recorder = ScreenRecorder(60).start_rec()
        self.bytes = len(pygame.image.tobytes(self.recorder.surf, "RGB"))

    def finish(self):
        return self.bytes


class Timed(PygameRun):
    def __init__(self, plan, pipeline, tool, result):
        self.tool, self.result_file = tool, result
        self.played = min(MEASURED + SETTLING, plan.frames - 1)  # in real time
        self.slept, self.sleep, self.marks = 0.0, time.sleep, []
        self.clocks = time.perf_counter, time.thread_time, time.process_time
        super().__init__(plan, pipeline, self.report)

    def nap(self, seconds):
        self.slept += seconds
        self.sleep(seconds)

    def _after_frame(self):
        left = self.plan.frames - self.pipeline.frames
        if left == self.played:
            self.size = "{}x{}".format(*pygame.display.get_surface().get_size())
            self.tool.start()
            self.clock.pace(self.nap)
        elif 0 <= left < self.played:
            self.tool.frame(self.pipeline.frames)
        if left in (0, MEASURED):
            wall, thread, process = (clock() for clock in self.clocks)
            self.marks.append((wall - self.slept, thread, process, self.clock.seconds()))
        if left == 0 and isinstance(self.tool, ScreenRecord):
            self.tool.recorder.abort_rec()
        super()._after_frame()

    def report(self):
        *spent, seconds = ((last - first) / MEASURED for first, last in zip(*self.marks, strict=True))
        result = dict(
            zip(("thread_ms", "thread_cpu_ms", "cpu_ms"), (1000 * each for each in spent), strict=True)
        )
        result |= {"mb_s": self.tool.finish() / seconds / 1e6, "size": self.size}
        self.result_file.write_text(json.dumps(result))
        return 0


class Busy(FramePipeline):
    active = True


def main(spec, tool, folder):
    spec, folder = json.loads(spec), Path(folder)
    sys.path += spec.get("path", [])
    words = [word for word in spec["game"] if word != "--"]
    game = find_module(words[1], words[2:]) if words[0] == "-m" else find_game(words[0], words[1:])
    keys = Path(spec["input"]) if spec.get("input") else None
    frames = max(spec["frames"], MEASURED + 20)
    plan = complete(PlayPlan(game, True, frames, None, spec.get("seed", 1)), keys, None)
    pipeline = Busy(plan.config, Faults())
    tools = {"none": Nothing, "anygame": Anygame, "rerun": Rerun, "screen-record": ScreenRecord}
    return Timed(plan, pipeline, tools[tool](pipeline, folder), folder / "result.json").play()


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
