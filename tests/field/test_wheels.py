"""What a system that lacks a wheel is told. `.ci/wheels` checks that it does lack one."""

import platform
import runpy
import sys
import sysconfig
from pathlib import Path

import pytest

RUN = runpy.run_path(str(Path(__file__).parents[2] / "run.py"))


def pretend(monkeypatch, name, machine, release, minor):
    monkeypatch.delenv("ANYGAME_TRY_INSTALL", raising=False)
    monkeypatch.setattr(platform, "system", lambda: name)
    monkeypatch.setattr(platform, "machine", lambda: "ARM64" if name == "Windows" else machine)
    monkeypatch.setattr(sysconfig, "get_platform", lambda: machine)
    monkeypatch.setattr(platform, "mac_ver", lambda: (release, (), machine))
    monkeypatch.setattr(platform, "libc_ver", lambda: release.partition(" ")[::2])
    monkeypatch.setattr(sys, "version_info", (3, minor, 0))


def refusal(monkeypatch, *system):
    with monkeypatch.context() as patches:
        pretend(patches, *system)
        try:
            return RUN["require_wheels"]()
        except SystemExit as error:
            patches.setenv("ANYGAME_TRY_INSTALL", "1")
            RUN["require_wheels"]()
            return error.code


@pytest.mark.parametrize(
    "system",
    [
        ("Windows", "win-amd64", "", 14),
        ("Darwin", "arm64", "26.1", 14),
        ("Darwin", "x86_64", "13.7.1", 13),
        ("Darwin", "x86_64", "10.16", 13),
        ("Linux", "x86_64", "glibc 2.28", 11),
        ("Linux", "aarch64", "glibc 2.41", 14),
    ],
)
def test_a_supported_system_is_let_through(monkeypatch, system):
    assert refusal(monkeypatch, *system) is None


@pytest.mark.parametrize(
    ("system", "remedy"),
    [
        (("Windows", "win-arm64", "", 13), "x64 Python"),
        (("Windows", "win-amd64", "", 15), "3.11 to 3.14"),
        (("Darwin", "arm64", "13.6", 13), "macOS 14"),
        (("Darwin", "x86_64", "15.1", 14), "3.11 to 3.13"),
        (("Linux", "x86_64", "musl 1.2.5", 14), "glibc 2.28"),
        (("Linux", "armv7l", "glibc 2.36", 11), "64-bit"),
    ],
)
def test_another_is_told_what_to_do_in_one_line(monkeypatch, system, remedy):
    line = refusal(monkeypatch, *system)
    assert "has no wheel" in line and remedy in line and "\n" not in line
