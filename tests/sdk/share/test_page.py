"""The page, opened from disk in Chromium, judged by what is on the screen."""

import io
import shutil
from contextlib import contextmanager

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from anygame_cli import main
from anygame_sdk import open_clip
from anygame_sdk.frame.passes import view
from support.numbered import SIZE, box_at, numbered_clip, numbered_video, read_stripes
from support.servers import eventually
from support.sound import sounding_clip

playwright = pytest.importorskip("playwright.sync_api")

#: Uneven, as a real-time recording is, and long enough to need a second file of boxes.
TIMES = np.cumsum(np.random.default_rng(0).choice([0.016, 0.017, 0.033], 260)).tolist()
MARKUP = "</script><img src=x onerror=alert(1)> $title {name} & \"é' <!--"
BARE = "#overlay, #divider, .tag { visibility: hidden }"  # these would cover some stripes
PHONE = {"viewport": {"width": 320, "height": 568}, "is_mobile": True, "has_touch": True}


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not path:
        pytest.skip("Chromium is not on PATH")
    with playwright.sync_playwright() as driver, driver.chromium.launch(executable_path=path) as browser:
        yield browser


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("share")
    clip = numbered_clip(root / "run.agr", TIMES, kind=MARKUP)
    videos = [numbered_video(root / f"{ink}.mp4", TIMES, ink) for ink in ("red", "green")]
    output = root / "my préview #1"
    options = ["-o", output, "--title", MARKUP, "--name", "Red", "--name", MARKUP, "--pass", "color"]
    result = CliRunner().invoke(main, ["share", *map(str, [clip, *videos, *options])])
    assert result.exit_code == 0, result.output
    return output


@contextmanager
def opened(browser, folder, **options):
    """The page, which must raise no error and ask for nothing outside its folder."""
    options = {"viewport": {"width": 640, "height": 500}, "reduced_motion": "reduce", **options}
    faults = []
    with browser.new_context(**options) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("request", lambda it: it.url.startswith(folder.as_uri()) or faults.append(it.url))
        page.goto((folder / "index.html").as_uri())
        yield page
    assert not faults


def sides(page):
    """The ink and frame number on the left and on the right, from one screenshot."""
    screen = page.screenshot(clip=page.locator("#stage").bounding_box(), style=BARE)
    shot = np.array(Image.open(io.BytesIO(screen)))
    return read_stripes(shot, 0.3), read_stripes(shot, 0.56)


def await_frame(page, ink, number):
    def arrived():
        left, right = sides(page)
        assert left[1] == right[1]
        return (left, right) == (("game", number), (ink, number))

    eventually(arrived)


def box_left(page):
    """Where the box's outline begins, in the clip's pixels."""
    return page.evaluate(
        """([width, y]) => {
            const canvas = document.getElementById("overlay"), scale = canvas.width / width;
            const row = canvas.getContext("2d").getImageData(0, y * scale, canvas.width, 1).data;
            return (row.findIndex((level, at) => at % 4 == 3 && level == 255) / 4) / scale;
        }""",
        [SIZE[0], 88],
    )


def divider(page):
    stage, line = (page.locator(name).bounding_box() for name in ("#stage", "#divider"))
    return pytest.approx((line["x"] + 1 - stage["x"]) / stage["width"], abs=0.01)


def test_both_sides_show_the_same_frame_while_playing_and_across_a_switch(browser, folder):
    with opened(browser, folder, reduced_motion="no-preference") as page:
        for key, ink in (("1", "red"), ("2", "green")):
            page.keyboard.press(key)
            seen = set()

            def enough(seen=seen, ink=ink):
                (game, number), (right, same) = sides(page)
                assert number == same
                if (game, right) == ("game", ink):
                    seen.add(number)
                return len(seen) >= 8

            eventually(enough, 120)
        page.get_by_role("slider", name="Time").click()  # play goes on from there
        page.get_by_role("button", name="Pause").click()
        eventually(lambda: sides(page)[0][1] == int(page.get_by_role("slider", name="Time").input_value()))


def test_seeking_and_switching_land_on_the_exact_frame_with_its_boxes(browser, folder):
    with opened(browser, folder) as page:
        page.get_by_role("button", name="Entities").click()
        for number, choice, ink in ((259, 0, "red"), (61, 0, "red"), (240, 1, "green"), (0, 2, "game")):
            page.get_by_role("slider", name="Time").fill(str(number))
            page.get_by_role("radio").nth(choice).check()
            await_frame(page, ink, number)
            eventually(lambda number=number: abs(box_left(page) - box_at(number)[0]) < 1.4)


def test_it_waits_under_reduced_motion_and_works_by_keyboard_alone(browser, folder):
    with opened(browser, folder) as page:
        await_frame(page, "red", 0)
        assert page.evaluate("document.querySelector('video').paused")
        for key in [*"...,2b", "ArrowRight", "ArrowRight"]:
            page.keyboard.press(key)
        await_frame(page, "green", 2)
        assert divider(page) == 0.44
        assert page.get_by_role("button", name="Entities", pressed=True).count() == 1

        stops = [("link", "GIF"), ("slider", "Divider"), ("button", "Play"), ("slider", "Time")]
        for role, name in [*stops, ("button", "Entities"), ("radio", MARKUP)]:
            page.keyboard.press("Tab")
            playwright.expect(page.get_by_role(role, name=name)).to_be_focused()
            if name == "Divider":
                page.keyboard.press("ArrowLeft")
                assert divider(page) == 0.42
        page.keyboard.press("ArrowLeft")
        await_frame(page, "red", 2)
        page.keyboard.press("Space")
        eventually(lambda: sides(page)[0][1] > 2)


def test_passes_that_share_a_video_switch_while_paused(browser, tmp_path):
    clip, video = numbered_clip(tmp_path / "run.agr", TIMES[:4]), tmp_path / "red.mp4"
    numbered_video(video, TIMES[:4], "red")
    assert not CliRunner().invoke(main, ["share", str(clip), str(video), "-o", f"{tmp_path}/out"]).exit_code
    with opened(browser, tmp_path / "out") as page, open_clip(clip) as frames:

        def shows(name):
            screen = page.screenshot(clip=page.locator("#stage").bounding_box(), style=BARE)
            shot = np.array(Image.open(io.BytesIO(screen)))[..., :3]
            expected = Image.fromarray(view(frames[2], name)).resize(shot.shape[1::-1])
            apart = np.abs(shot.astype(int) - expected)[:, shot.shape[1] // 2 :]
            return read_stripes(shot, 0.3) == ("game", 2) and apart.mean() < 5

        page.keyboard.type("..")
        for key, name in (("4", "normal"), ("2", "primitive"), ("3", "depth")):
            page.keyboard.press(key)
            eventually(lambda name=name: shows(name), 10)
        page.keyboard.press("1")
        await_frame(page, "red", 2)


def test_it_starts_muted_and_stays_unmuted_across_a_switch(browser, folder, tmp_path):
    with opened(browser, folder) as page:
        assert not page.get_by_role("button", name="Sound").count()
    clip, loud = sounding_clip(tmp_path / "run.agr"), tmp_path / "page"
    video = numbered_video(tmp_path / "red.mp4", open_clip(clip).times, "red", open_clip(clip).size)
    result = CliRunner().invoke(main, ["share", *map(str, [clip, video, "-o", loud, "--pass", "color"])])
    assert result.exit_code == 0, result.output
    with opened(browser, loud, **PHONE, reduced_motion="no-preference") as page:
        is_heard = "!video.muted && !video.paused && video.webkitAudioDecodedByteCount > 0"
        page.wait_for_function("video.currentTime > 0 && video.muted")
        page.get_by_role("button", name="Sound", pressed=False).tap()
        page.wait_for_function(is_heard)
        page.keyboard.press("2")
        page.wait_for_function(f"video.src.endsWith('view-1.mp4') && {is_heard}")
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
        page.keyboard.press("m")
        assert (
            page.evaluate("video.muted") and page.get_by_role("button", name="Sound", pressed=False).count()
        )


def test_names_stay_text(browser, folder):
    with opened(browser, folder) as page:
        page.keyboard.type("2b")
        shown = [page.locator(name).text_content() for name in ("h1", "#showing", "#kinds span")]
        assert [page.title(), *shown] == [MARKUP] * 4
        assert page.locator("img").count() == 3


def test_a_phone_fits_it_and_a_finger_moves_the_divider(browser, folder):
    with opened(browser, folder, **PHONE) as page:
        assert page.evaluate("(({muted, playsInline}) => muted && playsInline)(video)")
        page.get_by_role("button", name="Entities").tap()
        page.get_by_role("radio").nth(1).tap()
        await_frame(page, "green", 0)

        stage, touch = page.locator("#stage").bounding_box(), page.context.new_cdp_session(page)
        for kind, share in (("touchStart", 0.5), ("touchMove", 0.7), ("touchMove", 0.9), ("touchEnd", None)):
            points = [{"x": stage["x"] + share * stage["width"], "y": stage["y"] + 20}] if share else []
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        eventually(lambda: divider(page) == 0.9)
        for width, height in ((320, 568), (740, 320)):
            page.set_viewport_size({"width": width, "height": height})
            assert page.evaluate("document.documentElement.scrollWidth") == width


def test_a_page_without_its_videos_says_so(browser, folder, tmp_path):
    shutil.copy(folder / "index.html", tmp_path)
    with opened(browser, tmp_path) as page:
        eventually(lambda: "extract the whole folder" in page.get_by_text("did not load").text_content())
