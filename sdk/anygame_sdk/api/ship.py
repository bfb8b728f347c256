"""Shipping a game in its look."""

from __future__ import annotations

import glob
import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from anygame_sdk.api.saved import config_for_clip
from anygame_sdk.client.clip_limits import open_limited, recorded_config
from anygame_sdk.clip import Playback
from anygame_sdk.config import Config, load_config
from anygame_sdk.frame import Frame
from anygame_sdk.looks import remembered
from anygame_sdk.looks.art.locating import art_folders
from anygame_sdk.looks.cast import Cast
from anygame_sdk.looks.casting import Prompt
from anygame_sdk.looks.format.art import ArtReader
from anygame_sdk.looks.locating import look_file
from anygame_sdk.play.game import Game, find_game
from anygame_sdk.play.shipped import GAME_FOLDER, PREPARED, SETTINGS, TENSORS, game_in, make_folders
from anygame_sdk.shipping import Progress, ShipError, godot
from anygame_sdk.shipping.casting import Styling
from anygame_sdk.shipping.contents import CONTENTS, art_lines, section
from anygame_sdk.shipping.destination import destination
from anygame_sdk.shipping.folder import MAIN, REQUIREMENTS, copy_files, lay_out, requirements_of
from anygame_sdk.shipping.game_files import GameFiles, choose_files
from anygame_sdk.shipping.imports import Code
from anygame_sdk.shipping.program import SYSTEM, build_program, check_pyinstaller, program_name, write_zip
from anygame_sdk.shipping.sdk_files import sdk_code, sdk_files
from anygame_sdk.shipping.take import record_take
from anygame_sdk.shipping.web import awaiting
from anygame_sdk.sources.godot.project import Project, find_project


@dataclass
class Shipment:
    """What `ship` wrote."""

    folder: Path
    cast: Cast = field(default_factory=Cast)
    packed: list[str] = field(default_factory=list)  # the game's own files
    left_out: dict[str, str] = field(default_factory=dict)  # the others, each with the reason
    notes: list[str] = field(default_factory=list)  # sentences for the user
    archive: Path | None = None  # the zip of a program
    size: int = 0  # in bytes, without that zip
    report: str = ""  # the text of CONTENTS.txt


def ship(
    game: str | Path | Game,
    folder: str | Path,
    *,
    look: str | Path | None = None,
    art: str | Path | None = None,
    prompt: str = "",
    clip: str | Path | None = None,
    config: str | Path | None = None,
    recast: bool = False,
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
    exe: bool = False,
    web: bool = False,
    overwrite: bool = False,
    on_progress: Callable[[str, float], None] = lambda stage, share: None,
) -> Shipment:
    """Write a game that plays in its look without anygame, as `agr ship` does. Raises AnygameError.

    For a Godot project, it writes the art as resources for the editor.

    Args:
        game: A script, its folder, a sample's name, or a Godot project's folder.
        folder: Where to write. It must be new, empty, or an earlier shipment.
        look: A bundled look's name, or a .look file. By default the one in agr.toml, or storybook.
        art: A folder of your own art. By default `agr-art` beside the game.
        prompt: Words that choose the setting and the cast, and the look if `look` does not.
        clip: A recording of the game to cast from. Without it, a copy of the game is played briefly.
        config: A file to use in place of the agr.toml beside the game.
        recast: Cast afresh, and not as the game's last preview did.
        include: Globs for files to pack that would be left out. What may be a secret needs its whole path.
        exclude: Globs for files to leave out.
        exe: Build a program for this system with PyInstaller, and zip it.
        web: Lay the folder out for pygbag.
        overwrite: Replace files that anygame did not write, or that have been changed since.
        on_progress: Told a stage's name and a share from 0 to 1. If it raises, nothing is written.
    """
    found = game if isinstance(game, Game) else find_project(str(game)) or find_game(str(game))
    if exe and web:
        raise ShipError("--exe and --web make different things. Ship once for each, to two folders.")
    if isinstance(found, Project) and (exe or web):
        raise ShipError("Godot exports its own programs and pages. Leave out --exe and --web.")
    clip = Path(clip).expanduser().absolute() if clip else None
    own = next(filter(Path.exists, found.config_files), None)
    file = Path(config).expanduser() if config else own or (config_for_clip(None, clip) if clip else None)
    settings = load_config(file) if file else recorded_config(clip) if clip else Config()
    look = Prompt(prompt).look(look) or settings.look.name or None
    folders = art_folders(art, [*found.config_files, *filter(None, [clip])])
    pictures = ArtReader(folders, found.source.parent).read(settings)
    choices = None if recast or prompt else remembered.recall(remembered.file_for(found.name, found.source))
    styling = Styling(look, pictures, settings, prompt, choices)
    inputs = [found.source, clip, file, look_file(look), art]
    shipment = Shipment(Path(folder).expanduser().absolute())
    with TemporaryDirectory(prefix="anygame-ship-", ignore_cleanup_errors=True) as scratch:
        writing = partial(destination, shipment.folder, inputs=inputs, overwrite=overwrite)
        job = _Job(shipment, styling, clip, file, writing, Path(scratch).resolve(), on_progress)
        if isinstance(found, Project):
            job.write_resources(found)
        else:
            apart = [Path(os.path.realpath(path)) for path in (shipment.folder, look_file(look), art) if path]
            files = choose_files(found, apart=apart, include=_globs(include), exclude=_globs(exclude))
            job.write_program(found, files) if exe else job.write_folder(found, files, web)
    return shipment


@dataclass
class _Job:
    shipment: Shipment
    styling: Styling
    clip: Path | None
    config: Path | None
    writing: Callable[[list[str]], AbstractContextManager[Path]]  # takes globs for what may be written
    scratch: Path
    progress: Progress

    def write_folder(self, game: Game, files: GameFiles, web: bool) -> None:
        sdk, changed = sdk_code(files.code.outside), awaiting(files.code.trees, game.source) if web else {}
        keys = [MAIN, REQUIREMENTS, CONTENTS, SETTINGS, TENSORS, PREPARED, *sdk_files(sdk)]
        keys += [f"{GAME_FOLDER}/{key}" for key in files.packed]
        with self.writing([*map(glob.escape, keys)]) as made:
            self._fill(game, files, sdk, made, web)
            for key, file in files.packed.items():
                if file in changed:
                    (made / GAME_FOLDER / key).write_bytes(changed[file])
            self._measure(made)

    def write_program(self, game: Game, files: GameFiles) -> None:
        check_pyinstaller()
        name, shipped = program_name(game), self.scratch / "shipped"
        archive = self.shipment.archive = self.shipment.folder / f"{name}-{SYSTEM}.zip"
        with self.writing([archive.name, f"{name}/{name}", f"{name}/{name}.exe"]) as made:
            self._fill(game, files, sdk_code(files.code.outside), shipped, web=False)
            imports = [*files.code.outside, *(["onnxruntime"] if self.styling.cast.view == "3d" else [])]
            program = build_program(shipped, name, imports, self.scratch, self.progress)
            write_zip(program, made / archive.name, self.progress)
            self._measure(program)
            if SYSTEM != "macos":  # where its links are kept by the zip alone
                shutil.move(program, made / name)

    def write_resources(self, project: Project) -> None:
        with self.writing([CONTENTS, *godot.FILES]) as made, self._frames(project) as frames:
            godot.write_resources(self.styling.look, self.styling.cast, frames, made, self.progress)
            self._report(made, section("Resources", sorted(file.name for file in made.glob("*.tres"))))
            self._measure(made)

    def _fill(self, game: Game, files: GameFiles, sdk: Code, folder: Path, web: bool) -> None:
        shipment, copy = self.shipment, self.scratch / GAME_FOLDER
        if self.clip is None:  # a take of a copy shows whether a file is missing, and saves over nothing
            copy_files(files.packed, copy)
            make_folders(copy, files.empty)
        with self._frames(game_in(copy, files.start, files.directory, game.module)):
            is_3d = self.styling.cast.view == "3d"
        if web and is_3d:
            raise ShipError("A 3D game needs moderngl, which pygbag lacks. Ship it with --exe.")
        shipment.packed, shipment.left_out = [*files.packed], files.left_out
        requirements, unknown = requirements_of(files, is_3d)
        shipment.notes += files.notes
        shipment.notes += [f"The game imports {name}, which is not installed or packed." for name in unknown]
        if web and any(key.lower().endswith((".wav", ".mp3")) for key in files.packed):
            shipment.notes.append("pygbag plays only Ogg sounds. Save the game's WAV and MP3 files as .ogg.")
        lay_out(game, files, sdk, requirements, folder, web)
        self.styling.write(folder)
        self._report(folder, section("The game's files", files.packed))

    @contextmanager
    def _frames(self, game: Game | Project) -> Iterator[Sequence[Frame]]:
        """Those of the clip or a take, once the game is cast by them."""
        styling, notes = self.styling, self.shipment.notes
        is_remembered = styling.choices is not None
        seconds = 4 if is_remembered else 10
        clip = self.clip or record_take(game, self.config, seconds, self.scratch, self.progress)
        with open_limited(clip, styling.config, self.progress) as opened:
            frames = Playback(opened)
            if self.clip or not is_remembered:
                self.progress("Casting", 0.0)
                styling.settle(frames)
            styling.rehearse(frames, self.progress)
            notes += styling.cast.problems
            if is_remembered:
                notes.append("The cast is as in the last preview. --recast chooses afresh.")
            if not styling.cast.kinds:
                notes.append("No entity was seen. Play the game with `agr preview` first, or give --clip.")
            yield frames

    def _report(self, folder: Path, files: list[str]) -> None:
        """What was left out is not listed there, since those names may be private too."""
        self.shipment.cast = self.styling.cast
        self.shipment.report = "\n".join([*art_lines(self.styling), *files, ""])
        (folder / CONTENTS).write_text(self.shipment.report, "utf-8")

    def _measure(self, folder: Path) -> None:
        self.shipment.size = sum(file.lstat().st_size for file in folder.rglob("*") if not file.is_dir())
        self.progress("Saving", 1.0)


def _globs(globs: Sequence[str]) -> list[str]:
    """As typed on any system."""
    typed = [globs] if isinstance(globs, str) else globs
    return [each.replace("\\", "/").removeprefix("./").rstrip("/") for each in typed]
