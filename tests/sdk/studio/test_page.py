"""The studio in Chromium, on a small laptop's screen."""

import base64
import http.client
import io
from contextlib import closing
from urllib.parse import urlsplit

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

import anygame_sdk as agr
from anygame_cli import main
from anygame_cli.studio.server import Studio
from anygame_sdk.config import find_config
from support.art import blob, encoded
from support.studio import ENEMY, FLOOR, MARKUP, ODD, opened, point, running, settled


@pytest.fixture
def address(folder):
    with agr.Editor(folder / "run.agr") as editor, Studio(0) as studio:
        studio.start(editor, None)
        yield studio.address


@pytest.fixture
def page(browser, address):
    with opened(browser, address, permissions=["clipboard-read", "clipboard-write"]) as page:
        yield page


def seen(page):
    """The styled picture."""
    data = page.evaluate("canvases[1].toDataURL()").partition(",")[2]
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(data))).convert("RGB").resize((320, 240)), int)


def change_at(before, after, pixel):
    x, y = pixel
    return np.abs(after - before)[y - 15 : y + 15, x - 15 : x + 15].mean()


def click(page, pixel, name):
    page.mouse.click(*point(page, pixel))
    page.locator("h2").get_by_text(name, exact=True).wait_for()


def test_a_wrong_subject_layer_and_setting_each_take_two_clicks(page, folder):
    first = seen(page)
    click(page, ENEMY, "Enemy")
    page.get_by_title("zombie", exact=True).click()
    settled(page)
    assert find_config(folder).casting.kinds == {"Enemy": "zombie"}
    assert change_at(first, second := seen(page), ENEMY) > 10 > change_at(first, second, FLOOR)

    click(page, FLOOR, "Floor")
    assert "named like scenery" in page.locator("#why").inner_text()
    page.get_by_role("button", name="Entity", exact=True).click()
    settled(page)
    page.locator("#layers [aria-pressed=true]", has_text="Entity").wait_for()
    assert (
        find_config(folder).layers.entities == ["Floor"]
        and change_at(second, third := seen(page), FLOOR) > 10
    )

    page.get_by_role("tab", name="Look and setting").click()
    page.wait_for_function("() => $('#settings img').naturalWidth === 320")
    page.get_by_role("button", name="Dungeon").click()
    settled(page)
    assert find_config(folder).look.setting == "dungeon" and np.abs(seen(page) - third).mean() > 20

    for size in ((1280, 720), (1280, 560)):  # the second leaves room for the browser's own bars
        page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
        page.get_by_role("tab", name="Cast").click()
        assert page.evaluate("[document.body.scrollWidth, document.body.scrollHeight]") == list(size)
        for part in ("#styled", "#timeline", "#strip", "#layers", "#search", "#gallery button", "#brief"):
            box = page.locator(part).first.bounding_box()
            assert box["x"] + box["width"] <= size[0] and box["y"] + box["height"] <= size[1], part


def test_the_keyboard_alone_will_do(page, folder):
    def reach(group, name):
        for key, selector in (
            ("Tab", f"{group} :focus"),
            ("ArrowRight", f"{group} :focus:has-text('{name}')"),
        ):
            for _ in range(30):
                if not page.locator(selector).count():
                    page.keyboard.press(key)
        page.keyboard.press("Enter")

    start = page.evaluate("frame")
    page.keyboard.press("ArrowRight")
    assert page.locator("#time").inner_text().endswith(f"frame {start + 1}")
    reach("#strip", "Enemy")
    page.keyboard.type("/shark\n")
    page.locator("#gallery :focus", has_text="shark").wait_for()
    page.keyboard.press("Enter")
    settled(page)
    assert find_config(folder).casting.kinds == {"Enemy": "shark"} and page.locator("#gallery :focus").count()
    reach("#layers", "Effect")
    settled(page)
    assert find_config(folder).layers.effects == ["Enemy"]
    page.keyboard.press("Control+z")
    page.keyboard.press("Control+z")
    settled(page)
    assert not (folder / "agr.toml").exists()


def test_names_stay_text_and_edits_by_hand_show_and_stay(page, folder):
    click(page, ODD, MARKUP)
    files = page.evaluate_handle(
        """bytes => { const all = new DataTransfer();
        all.items.add(new File([new Uint8Array(bytes)], '<b>.png')); return all }""",
        list(encoded(blob((255, 0, 255), (64, 64)), "PNG")),
    )
    x, y = point(page, ODD)
    page.locator("#styled canvas").dispatch_event("drop", {"dataTransfer": files, "clientX": x, "clientY": y})
    page.locator("#saved", has_text=f"{MARKUP}: <b>.png").wait_for()
    assert np.abs(seen(page)[ODD[::-1]] - (255, 0, 255)).max() < 30

    (folder / "agr.toml").write_text("[<b>")
    page.locator("#trouble", has_text="not valid TOML").wait_for()
    (folder / "agr.toml").write_text('# mine\n[split]\nShark = "<i>"\n')
    page.locator("#count", has_text="1").wait_for()
    page.get_by_role("tab", name="Problems").click()
    page.locator("#problems button", has_text="Shark").click()
    page.locator("h2", has_text="Shark").wait_for()
    assert page.evaluate("frame") < 3
    page.get_by_label("Kind").fill(f"{MARKUP}2")
    page.keyboard.press("Enter")
    page.locator("h2", has_text=f"{MARKUP}2").wait_for()
    assert find_config(folder).text.startswith('# mine\n[split]\nShark = "<i>"\n')
    assert not page.locator("img[src=x]").count()


def test_a_game_is_recorded_and_its_buttons_make_things(browser, folder):
    (folder / "run.agr").unlink()
    with (
        running(folder, "game.py", "--headless", "--seconds", "0.2") as address,
        opened(browser, address, permissions=["clipboard-read", "clipboard-write"]) as page,
    ):
        click(page, ENEMY, "Enemy")
        page.get_by_role("button", name="Game's shapes").click()
        page.get_by_role("button", name="Copy art brief").click()
        page.locator("#brief:has-text('Copied'), #error:visible").wait_for()
        assert "Player.svg" in page.evaluate("navigator.clipboard.readText()")
        page.get_by_role("button", name="Make share page").click()
        page.locator("#close").wait_for()
        assert page.locator("#task p").inner_text().endswith("index.html")
        page.get_by_role("button", name="Ship game").click()
        page.locator("#task p", has_text="The game is at").wait_for()
    assert sorted(path.name for path in folder.iterdir()) == ["agr-out", "agr.toml", "game.py"]
    assert sorted(path.name for path in (folder / "agr-out").iterdir()) == [
        "game-page",
        "game-shipped",
        "game.mp4",
    ]
    assert (folder / "agr.toml").read_text() == '[casting.kinds]\nEnemy = "game"\n'


def test_only_its_own_page_is_answered(address, folder):
    parts = urlsplit(address)

    def status(path, method="GET", query=parts.query, **headers):
        with closing(http.client.HTTPConnection(parts.hostname, parts.port, timeout=30)) as connection:
            connection.request(method, f"{path}?name=Enemy&value=shark&{query}", headers=headers)
            return connection.getresponse().status

    assert parts.hostname == "127.0.0.1"
    pages = ["/", "/state", "/styled.jpg", "/web/page.js"]
    for path, method in [
        *((path, "GET") for path in pages),
        ("/change/art", "POST"),
        ("/task/video", "POST"),
    ]:
        for query in ("", "token=", "token=%C3%A9", parts.query[:-1]):
            assert status(path, method, query) == 403
        assert status(path, method, Host=f"example.test:{parts.port}") == 403
        for origin in ("http://example.test", "null", "http://127.0.0.1:1"):
            assert status(path, method, Origin=origin) == 403
    assert status("/change/art") == 405 and status("/web/../server.py") == 404
    assert sorted(path.name for path in folder.iterdir()) == ["game.py", "run.agr"]
    assert [status(path) for path in pages] == [200] * 4
    assert status("/change/art", "POST", Origin=f"http://{parts.netloc}") == 200
    assert find_config(folder).casting.kinds == {"Enemy": "shark"}

    result = CliRunner().invoke(main, ["studio", str(folder / "game.py"), "--port", str(parts.port)])
    assert result.exit_code == 1 and f"Cannot listen on port {parts.port}" in result.output
