"""A game for a browser gives way once in each frame, and otherwise does what it did."""

import asyncio
import sys
import textwrap
from types import SimpleNamespace

import pytest

from anygame_sdk.play import current, shipped
from anygame_sdk.play.shipped import play_in_browser
from anygame_sdk.shipping import ShipError
from anygame_sdk.shipping.imports import follow
from anygame_sdk.shipping.web import awaiting

GAMES = {
    "at the top": """
        n = 0
        while(n < 3): n += 1; é = "é"; pygame.display.flip()
    """,
    "functions that call each other": """
        def menu(label="é"):
            n = 0
            while True:
                pygame.display.update()
                if (n := n + 1) < 2:
                    continue
                return label
        def main():
            run = "é" == menu().lower()
            while run:
                run = pygame.display.flip()
        if __name__ == "__main__":
            main()
    """,
    "methods that share a name": """
        class Ship:
            def draw(self, n):
                while n:
                    n -= 1
        class Game:
            def __init__(self):
                while not hasattr(self, "ship"):
                    self.ship = Ship()
                    self.ship.draw(2)
            def draw(self):
                pygame.display.flip()
            def run(self):
                frames = [1, 2, 3]
                while frames and frames.pop():
                    self.draw()
        Game().run()
    """,
    "written for pygbag": """
        import asyncio
        async def main():
            n = 0
            while (n := n + 1) < 4:
                await asyncio.sleep(0)
                pygame.display.flip()
        asyncio.run(main())
    """,
}
LOOP = "while True: pygame.display.flip()"


def written(folder, text, encoding="utf-8"):
    (game := folder / "game/main.py").parent.mkdir()
    game.write_text(f"# coding: {encoding}\nimport pygame\n{textwrap.dedent(text)}", encoding, newline="\r\n")
    return game, follow([game], [game.parent]).trees


@pytest.mark.parametrize("name, encoding", [*((name, "utf-8") for name in GAMES), ("at the top", "latin-1")])
def test_the_browser_gets_a_turn_between_frames(tmp_path, monkeypatch, name, encoding):
    game, trees = written(tmp_path, GAMES[name], encoding)
    lines, log = len(game.read_bytes().splitlines()), []
    game.write_bytes(awaiting(trees, game)[game])
    display = SimpleNamespace(flip=lambda: log.append("frame"), update=lambda: log.append("frame"))
    monkeypatch.setitem(sys.modules, "pygame", SimpleNamespace(display=display))
    monkeypatch.setattr(current, "pipeline", object())

    async def browser():
        playing = asyncio.create_task(play_in_browser(tmp_path, "main.py", "."))
        while not playing.done():
            log.append("turn")
            await asyncio.sleep(0)
        await playing

    with shipped._surroundings:
        asyncio.run(browser())
    assert log.count("frame") == 3 and "frame frame" not in " ".join(log)
    assert len(game.read_bytes().splitlines()) == lines


@pytest.mark.parametrize(
    "text, cause",
    [
        (f"class Game:\n  def __init__(self):\n    {LOOP}", "line 5: .* within __init__"),
        (f"def play():\n  {LOOP}\nButton(action=play)", "line 4: .* used as a callback"),
        (f"def play():\n  {LOOP}\nButton(lambda: play())", "line 5: .* in a callback"),
        ("engine.run()", "no `while` loop"),
    ],
)
def test_a_loop_that_cannot_wait_is_refused_with_its_line(tmp_path, text, cause):
    game, trees = written(tmp_path, text)
    with pytest.raises(ShipError, match=cause):
        awaiting(trees, game)
