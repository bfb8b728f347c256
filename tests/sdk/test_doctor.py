import json
import platform
import socket
import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest
from click.testing import CliRunner

from anygame_cli import main
from anygame_sdk.doctor import fixes, gpu, machine, packages, running
from anygame_sdk.doctor.running import Check, run_checks
from anygame_server.restyler.h3.settings import PRESETS as H3_PRESETS
from anygame_server.restyler.vace.settings import PRESETS as VACE_PRESETS
from support.servers import local_server

PROBES = """
import os, time
def crash(): os._exit(3)
def fail(): raise OSError("no driver")
def chatter(): print("{"); return "ok", "fine"
def hang(): time.sleep(600)
"""


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A folder of packages that comes before the real ones, in this process and in the checks'."""
    folder = tmp_path / "my sité"
    folder.mkdir()
    monkeypatch.setenv("PYTHONPATH", str(folder))
    monkeypatch.syspath_prepend(folder)
    return folder


def list_package(site, name, version, *lines):
    record = site / f"{name.replace('-', '_')}-{version}.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("\n".join([f"Name: {name}", f"Version: {version}", *lines]))
    return record


def doctor(monkeypatch, only, *options):
    checks = running.usual_checks
    monkeypatch.setattr(running, "usual_checks", lambda server: [c for c in checks(server) if c.name in only])
    return CliRunner().invoke(main, ["doctor", *options])


def tails(commands):
    """Each command from its verb on."""
    return [" ".join(words[words.index("pip") + 1 :]) for words in commands]


@pytest.fixture(autouse=True)
def with_pip(monkeypatch):
    monkeypatch.setattr(fixes, "find_spec", lambda name: True)


def test_a_sound_install_passes_though_optional_parts_are_missing(tmp_path, monkeypatch):
    monkeypatch.setenv("GODOT", str(tmp_path / "absent"))
    result = CliRunner().invoke(main, ["doctor", "--json"])
    report = json.loads(result.stdout)
    assert (result.exit_code, report["version"], report["ok"]) == (0, 1, True), result.output
    checks = report["checks"]
    assert list(checks) == ["python", "pygame", "opengl", "video", "godot", "gpu", "extras", "server"]
    assert [checks[name]["status"] for name in ("python", "pygame", "video", "server")] == ["ok"] * 4
    assert checks["godot"]["status"] == "optional" and "set GODOT" in checks["godot"]["detail"]


def test_both_pygames_are_a_problem_with_a_fix(site, monkeypatch):
    list_package(site, "pygame", "2.6.1")
    list_package(site, "pygame-ce", "2.5.2")
    result = doctor(monkeypatch, ["pygame"])
    assert result.exit_code == 1 and "both installed" in result.output
    assert "pip uninstall -y pygame-ce pygame\n" in result.output
    assert "pip install pygame-ce\n" in result.output


@pytest.mark.parametrize(("source", "words"), [("", "does not load"), ("import os; os._exit(9)", "crashed")])
def test_a_half_removed_pygame_is_a_problem(site, monkeypatch, source, words):
    (site / "pygame").mkdir()
    (site / "pygame/__init__.py").write_text(source)
    found = json.loads(doctor(monkeypatch, ["pygame"], "--json").stdout)["checks"]["pygame"]
    assert found["status"] == "problem" and words in found["detail"]
    assert found["fix"][0].endswith("uninstall -y pygame-ce pygame")


def test_a_check_that_crashes_or_raises_spoils_only_itself(site):
    (site / "probes.py").write_text(PROBES)
    checks = [Check(name, f"probes:{name}", "problem", [["mend"]]) for name in ("crash", "fail", "chatter")]
    assert dict(run_checks(checks)) == {
        "crash": ("problem", "The check crashed (status 3).", [["mend"]]),
        "fail": ("problem", "OSError: no driver", [["mend"]]),
        "chatter": ("ok", "fine", ()),
    }


def test_a_check_that_hangs_is_reported_and_killed(site):
    (site / "probes.py").write_text(PROBES)
    before = set(psutil.Process().children())
    ((_, finding),) = run_checks([Check("hang", "probes:hang", "optional")], seconds=0.5)
    assert finding.status == "optional" and "no answer in 0.5 seconds" in finding.detail
    assert set(psutil.Process().children()) <= before


def test_a_named_server_must_answer():
    with local_server() as address:
        assert machine.server(address).status == "ok"
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        finding = machine.server(f"127.0.0.1:{silent.getsockname()[1]}")
    assert finding.status == "problem" and "agr serve" in finding.detail
    assert "HOST:PORT" in machine.server("nonsense").detail


def test_missing_and_old_packages_are_named(site):
    needs = ["oldish>=2", "absent>=1", "fresh>=1", "gone>=3; extra == 'train'", "fresh; extra == 'diffusion'"]
    record = list_package(site, "anygame", "0.1", *(f"Requires-Dist: {need}" for need in needs))
    list_package(site, "oldish", "1.9")
    list_package(site, "fresh", "1.1.dev0+cpu")
    assert packages.python().status == "problem"
    assert tails(packages.python().commands) == ["install oldish>=2 absent>=1"]
    assert tails(packages.extras().commands) == ["install gone>=3"]
    origin = {"url": site.as_uri(), "dir_info": {"editable": True}}
    (record / "direct_url.json").write_text(json.dumps(origin))
    assert tails(packages.extras().commands) == [f"install -e {site}[train]"]


@pytest.mark.parametrize(
    ("release", "start"),
    [
        ({"ID": "linuxmint", "ID_LIKE": "ubuntu debian"}, "apt install libegl1"),
        ({"ID": "fedora"}, "dnf install mesa-libEGL"),
        ({"ID": "steamos", "ID_LIKE": "arch"}, "pacman -S libglvnd"),
        ({"ID": "nixos"}, ""),
    ],
)
def test_opengls_fix_suits_the_system(monkeypatch, release, start):
    def refuse(**_):
        raise Exception("libEGL.so not loaded")

    monkeypatch.setattr(platform, "freedesktop_os_release", lambda: release)
    monkeypatch.setattr(machine, "unmet", lambda extra: [])
    monkeypatch.setitem(sys.modules, "moderngl", SimpleNamespace(create_context=refuse))
    finding = machine.opengl()
    assert finding.status == "optional" and "libEGL.so not loaded" in finding.detail
    assert start in " ".join(finding.commands[0]) if start else "driver" in finding.detail


def gpu_finding(monkeypatch, answer, ram, cuda="12.8", works=True):
    torch = SimpleNamespace(__version__="2.9", version=SimpleNamespace(cuda=cuda))
    torch.cuda = SimpleNamespace(is_available=lambda: works)
    monkeypatch.setitem(sys.modules, "torch", torch)
    monkeypatch.setattr(gpu, "find_spec", lambda name: True)
    monkeypatch.setattr(gpu, "add_extra", lambda extra: [["pip", extra]] * (extra == "gpu"))
    monkeypatch.setattr(gpu.shutil, "which", lambda name: name if name == "nvidia-smi" else None)
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: SimpleNamespace(stdout=answer))
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=ram * 1e9))
    return gpu.gpu()


@pytest.mark.parametrize(
    ("answer", "ram", "status", "words"),
    [
        (b"Small, 2048\r\n", 32, "optional", "framediffuser needs 4 GB"),
        (b"Small, 2048\nMiddling, 8188\n", 17, "ok", "enough for framediffuser, vace.\nh3 needs 16 GB"),
        (b"Middling, 8188\n", 9, "ok", "vace needs 8 GB, and 16 GB of RAM"),
        (b"Large, 24564\n", 128, "optional", "needs the 'gpu' extra"),
        (b"Huge, 81559\n", 256, "ok", "enough for framediffuser, vace, h3."),
        (b"Odd, [N/A]\n", 32, "optional", "No NVIDIA GPU"),
    ],
)
def test_a_gpu_is_held_against_each_backend(monkeypatch, answer, ram, status, words):
    finding = gpu_finding(monkeypatch, answer, ram)
    assert finding.status == status and words in finding.detail


def test_a_gpu_that_pytorch_cannot_use_says_why(monkeypatch):
    assert "CUDA 12.8" in gpu_finding(monkeypatch, b"Card, 8188", 32, works=False).detail
    finding = gpu_finding(monkeypatch, b"Card, 8188", 32, cuda=None)
    assert "without CUDA" in finding.detail and "--force-reinstall torch" in tails(finding.commands)[0]


def test_the_needs_are_the_backends_own():
    for name, presets in (("vace", VACE_PRESETS), ("h3", H3_PRESETS)):
        assert gpu.NEEDS[name] == min((preset.gpu, preset.ram) for preset in presets.values())
    assert min((it.gpu, it.ram) for it in H3_PRESETS.values() if not it.int8) == gpu.H3_UNQUANTISED
    pytest.importorskip("torch")
    from anygame_server.framediffuser import hardware

    assert gpu.NEEDS["framediffuser"] == (hardware._HALF_GB, hardware._LOADING_GB)
