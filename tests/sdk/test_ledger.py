"""The ledger of outputs, and what a claim makes of it."""

import os
import shutil
import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from anygame_sdk.folders import cache_folder
from anygame_sdk.outputs import OutputError, claim, growing_file, ledger, whole_file

FIXTURE = Path(__file__).parents[1] / "fixtures" / "v1.outputs.sqlite"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cache_folder().mkdir()


def write(name, text="ours"):
    with claim(name), whole_file(name) as scratch:
        scratch.write_text(text)


def test_version_1_opens():
    """It has one file, which holds "ours". Only its path is made this machine's."""
    with closing(sqlite3.connect(shutil.copy(FIXTURE, cache_folder() / ledger.FILE_NAME))) as db, db:
        db.execute("UPDATE files SET path = ?", [os.fsencode(os.path.normcase(Path("a").resolve()))])
    Path("a").write_text("ours")
    write("a", "new")
    assert Path("a").read_text() == "new"


def test_the_content_decides_and_not_the_time():
    write("a")
    os.utime("a", (0, 0))
    write("a")
    Path("a").write_text("mine")
    with pytest.raises(OutputError, match="has been changed"):
        os.utime("a", (0, 0))
        write("a")


def test_a_file_is_hashed_once(monkeypatch):
    write("a")
    monkeypatch.setattr(ledger, "digest_of", None)
    write("a", "new")
    assert Path("a").read_text() == "new"


@pytest.mark.parametrize("fault", ["damaged", "a folder", "newer"])
def test_a_broken_ledger_only_causes_a_refusal(fault):
    write("a")
    path = cache_folder() / ledger.FILE_NAME
    if fault == "damaged":
        path.write_bytes(b"junk" * 1000)
    elif fault == "a folder":
        path.unlink()
        path.mkdir()
    else:
        with closing(sqlite3.connect(path)) as db:
            db.execute(f"PRAGMA user_version = {ledger.VERSION + 1}")
    write("b")
    with pytest.raises(OutputError, match="no record"):
        write("a")
    if fault == "damaged":
        write("b")


def test_the_oldest_files_are_forgotten(monkeypatch):
    monkeypatch.setattr(ledger, "MAX_FILES", 2)
    for name in "abccb":
        write(name)
    with pytest.raises(OutputError, match="no record"):
        write("a")


def test_threads_share_the_ledger_but_not_a_path():
    with ThreadPoolExecutor(4) as pool:
        for _ in range(2):
            list(pool.map(write, "abcdefgh"))
        with claim("a"), pytest.raises(OutputError, match="is being written"):
            pool.submit(write, "a").result()


@pytest.mark.skipif(os.name != "posix", reason="reads modes")
def test_a_private_file_and_the_ledger_are_their_owners_alone():
    with claim(recordings={Path("keys"): bool}), growing_file("keys", private=True):
        files = Path("keys"), cache_folder() / ledger.FILE_NAME
        assert [stat.S_IMODE(file.stat().st_mode) for file in files] == [0o600, 0o600]


def test_a_take_goes_beside_an_older_one_that_cannot_be_moved(monkeypatch):
    older, replace = Path("run.agr").resolve(), Path.replace
    older.write_text("older")

    def as_on_windows(origin, place):
        if older in (origin, place):
            raise PermissionError(13, "Access is denied")
        return replace(origin, place)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    with claim(recordings={older: bool}) as held, growing_file(older, start=b"new"):
        assert held.place_of(older).name == "run.1.agr"
    assert {path.name: path.read_text() for path in Path().iterdir()} == {
        "run.agr": "older",
        "run.1.agr": "new",
    }
