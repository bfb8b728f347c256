"""What the page's buttons make, one thing at a time, on a thread."""

from __future__ import annotations

import threading
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import anygame_sdk as agr
from anygame_cli.studio.takes import Takes

FOLDER_NAME = "agr-out"


class _Cancelled(Exception):
    pass


@dataclass
class Task:
    title: str
    stage: str = "Starting"
    share: float = 0.0
    running: bool = True
    error: str = ""
    written: str = ""


class Tasks:
    def __init__(self, editor: agr.Editor, takes: Takes | None, overwrite: bool) -> None:
        self._editor, self._takes, self._lock = editor, takes, threading.Lock()
        self._thread: threading.Thread | None = None
        self._is_cancelled = False
        self._writing: dict[str, Any] = {"overwrite": overwrite, "on_progress": self._progress}
        self.latest: Task | None = None
        self._makers: dict[str, tuple[str, Callable[[], Path | None]]] = {
            "video": ("The video", self._video),
            "share": ("The share page", self._share),
        }
        if takes:
            self._makers |= {"ship": ("The game", self._ship), "record": ("A new take", self._record)}
        self.names = list(self._makers)

    def brief(self) -> str:
        editor, config = self._editor, self._style()["config"]
        return agr.art_brief(editor.clip.path, look=editor.look, art=editor.art_folder, config=config)

    def start(self, name: str) -> None:
        title, make = self._makers[name]
        with self._lock:
            if self.latest and self.latest.running:
                raise agr.AnygameError(f"{self.latest.title} is still being made. Wait for it, or cancel it.")
            self.latest, self._is_cancelled = Task(title), False
            self._thread = threading.Thread(target=self._run, args=(self.latest, make))
            self._thread.start()

    def cancel(self) -> None:
        self._is_cancelled = True

    def close(self) -> None:
        self.cancel()
        if self._thread:
            self._thread.join()

    def _run(self, task: Task, make: Callable[[], Path | None]) -> None:
        try:
            task.written = str(make() or "")
        except _Cancelled:
            task.error = "It was cancelled."
        except agr.AnygameError as error:
            task.error = str(error)
        except Exception as error:
            task.error = f"It failed with {error!r}. The terminal has more."
            traceback.print_exc()
        task.running = False

    def _progress(self, stage: str, share: float) -> None:
        if self._is_cancelled or self.latest is None:
            raise _Cancelled
        self.latest.stage, self.latest.share = stage, share

    def _style(self) -> dict[str, Any]:
        editor = self._editor
        config, art = (path if path.exists() else None for path in (editor.config_file, editor.art_folder))
        return {"look": editor.look, "config": config, "art": art}

    def _output(self, ending: str) -> Path:
        return self._editor.config_file.parent / FOLDER_NAME / (self._editor.clip.path.stem + ending)

    def _video(self) -> Path:
        agr.restyle(self._editor.clip.path, video := self._output(".mp4"), **self._writing, **self._style())
        return video

    def _share(self) -> Path:
        clip, folder, config = self._editor.clip.path, self._output("-page"), self._style()["config"]
        agr.share_page(clip, [self._video()], folder, config=config, **self._writing)
        return folder / "index.html"

    def _ship(self) -> Path:
        assert self._takes
        clip, folder = self._editor.clip.path, self._output("-shipped")
        return agr.ship(self._takes.target, folder, clip=clip, **self._writing, **self._style()).folder

    def _record(self) -> None:
        assert self._takes
        self._progress("Recording", 0.0)
        clip = self._takes.record()
        self._progress("Casting", 0.8)
        self._editor.use(clip)
