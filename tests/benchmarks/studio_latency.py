"""The time from a click in the studio to its picture, beside what `agr cast` takes for the same clip.

PYTHONPATH=tests python tests/benchmarks/studio_latency.py [CLIP...]

With no clip, it records ten seconds of two samples. Each change is made five times, in Chromium, from a
settled page. The server's CPU time is given too, since other work on the machine stretches the clock.
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from machine import AGR, describe

import anygame_sdk as agr
from anygame_cli.studio.server import Studio
from support.art import blob, encoded
from support.chromium import chromium
from support.studio import opened, settled

TURNS = 5
SAMPLES = ("tower_defense", "survivor")
#: Calls `begin`, and is done once a newer picture has been drawn.
TIMED = """async (begin) => {
  const before = state.revision, began = performance.now();
  begin();
  while (parseInt($("#stage").dataset.shown) <= before) await new Promise((go) => setTimeout(go, 2));
  return performance.now() - began;
}"""


def clicking(selector):
    return f"() => $$({selector!r})[0].click()"


def changes(page):
    """Each change's name, and a function in JavaScript that begins it. Thumbnails are made before a click."""
    for turn in range(TURNS):
        yield "a drawing", clicking(f"#gallery button:nth-child({turn + 2})")
    for turn in range(TURNS):
        data = list(encoded(blob((250, 50 * turn, 0), (128, 128)), "PNG"))
        yield "a dropped PNG", f"() => addFile(new File([new Uint8Array({data})], 'a.png'))"
    for turn in range(TURNS):
        yield "a layer", clicking(f"#layers [data-key={('effects', 'scenery', 'hud')[turn % 3]}]")
    page.evaluate("Promise.all(Array.from({length: 15}, () => change('undo')))")
    for group, keys in {
        "settings": "cave forest city dungeon highway",
        "looks": "clay ink neon pixel storybook",
    }.items():
        for key in keys.split():
            page.evaluate("showTab('places')")
            page.evaluate("sketch()")
            yield f"a {group[:-1]}", clicking(f"#{group} [data-key={key}]")
    page.evaluate("showTab('thing')")
    for key in ("snow", "desert", "volcano", "sky", "farm"):
        yield "a setting with no thumbnail yet", clicking(f"#settings [data-key={key}]")


def measure(browser, clip):
    began, times = time.process_time(), {}
    agr.cast(clip)
    baseline = time.process_time() - began
    with agr.Editor(clip) as editor, Studio(0) as studio:
        studio.start(editor, None)
        print(f"\n{editor.clip}: casting it whole takes {1000 * baseline:.0f} ms of CPU")
        with opened(browser, studio.address) as page:
            for name, begin in changes(page):
                settled(page)
                page.evaluate("sketch()")
                while began < (began := time.process_time()) - 0.08:  # until the icons have been made
                    page.wait_for_timeout(500)
                began = time.process_time()
                clock = page.evaluate(f"({TIMED})({begin})")
                times.setdefault(name, []).append((clock, 1000 * (time.process_time() - began)))
    for name, pairs in times.items():
        clock, cpu = (
            f"{statistics.median(each):4.0f} (worst {max(each):4.0f})" for each in zip(*pairs, strict=True)
        )
        print(f"  {name:32} {clock} ms by the clock, {cpu} ms of the server's CPU")


def main():
    print(describe())
    with chromium() as browser:
        for source in sys.argv[1:] or SAMPLES:
            with tempfile.TemporaryDirectory() as folder:
                clip = Path(folder, f"{Path(source).stem}.agr")
                if source in SAMPLES:
                    options = ["--headless", "--seed", "1", "--seconds", "10", "--", "--skip", "40"]
                    subprocess.run(
                        [*AGR, "record", source, "-o", clip, *options], check=True, capture_output=True
                    )
                else:
                    shutil.copy(source, clip)
                measure(browser, clip)


if __name__ == "__main__":
    main()
