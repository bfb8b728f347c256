"""A team's server: its keys, its invite, and who gets in. Every socket here is on loopback."""

import json
import os
import re
import shutil
import signal
import socket
import ssl
import stat
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import grpc
import pytest
from click.testing import CliRunner
from grpc_health.v1 import health_pb2

from anygame_cli import main
from anygame_sdk.client import LiveClient, invites, secret_files
from anygame_sdk.client.address import Address
from anygame_sdk.client.channel import check_server, open_channel
from anygame_sdk.config import Config
from anygame_sdk.errors import ServerError
from anygame_sdk.proto.render_pb2 import Style
from anygame_server.service import team
from anygame_server.service.identity import new_keys, own_keys
from anygame_server.service.models import TeamModels, settings_of
from anygame_server.service.server import SERVICES
from anygame_server.service.team import team_keys
from support.frames import make_frame, write_clip
from support.servers import AGR, bare_channel, call, child, local_server, styled

FIXTURES = Path(__file__).parent.parent / "fixtures"
METHODS = [f"/{service.full_name}/{method.name}" for service in SERVICES for method in service.methods]


def agr(*words, **options):
    return CliRunner().invoke(main, [str(word) for word in words], catch_exceptions=False, **options)


@contextmanager
def team_server(keys, port=0):
    with local_server(port, keys=keys) as address:
        yield Address.parse(address)


@pytest.fixture
def keys():
    """As on a teammate's machine, which does not hold them."""
    keys = team_keys()
    (secret_files.folder() / secret_files.TEAM_KEYS).unlink()
    return keys


@pytest.fixture
def server(keys):
    with team_server(keys) as address:
        yield address


@pytest.fixture
def no_sockets(monkeypatch):
    """For addresses beyond loopback, which must not be touched even if a check were to fail."""
    for name in ("server", "insecure_channel", "secure_channel"):
        monkeypatch.setattr(grpc, name, lambda *_, **__: pytest.fail("it tried to open a socket"))


@pytest.mark.parametrize("make_keys", [team_keys, own_keys])
def test_every_call_but_health_needs_the_token(make_keys):
    keys = make_keys()
    token = keys.access.token
    wrong = [None, "", "Bearer ", token, f"Bearer {token[:-1]}", f"Bearer {token}a", f"Bearer {'a' * 32}"]
    guarded = [method for method in METHODS if not method.startswith("/grpc.health.v1.Health/")]
    assert {"Live", "Upload", "Cancel", "ServerReflectionInfo"} <= {m.rpartition("/")[2] for m in guarded}
    given = keys if make_keys is team_keys else None
    with team_server(given) as server, bare_channel(server, keys.access) as channel:
        for method in [*guarded, "/grpc.health.v1.Health/Other", "/anygame.v1.Render/Other"]:
            assert {call(channel, method, each)[0] for each in wrong} == {grpc.StatusCode.UNAUTHENTICATED}
            assert call(channel, method, f"Bearer {token}")[0] != grpc.StatusCode.UNAUTHENTICATED
        for method in ("/grpc.health.v1.Health/Check", "/grpc.health.v1.Health/Watch"):
            for each in wrong:
                answer = health_pb2.HealthCheckResponse.FromString(call(channel, method, each)[1])
                assert answer.status == answer.SERVING


def test_a_teammate_joins_once_and_then_plays_and_restyles(server, keys, tmp_path):
    with pytest.raises(ServerError, match="agr join"):
        check_server(server)
    assert f"--server {server}" in agr("join", keys.access.invite(server)).output
    assert invites.joined() == [server]
    with LiveClient(server=f"localhost:{server.port}", backend="passthrough", config=Config()) as client:
        frame = make_frame()
        assert (styled(client, frame).picture == frame.stored["color"]).all()
    clip = write_clip(tmp_path / "run.agr", 2)
    result = agr("restyle", clip, "-o", tmp_path / "out", "--backend", "passthrough", "--server", server)
    assert (result.exit_code, len(os.listdir(tmp_path / "out"))) == (0, 2)
    assert agr("join", "--leave", server).exit_code == 0
    assert "You have joined none" in agr("join", "--leave", server).output


def test_an_invite_survives_being_pasted(server, keys):
    invite = keys.access.invite(server)
    pastes = [f"`{invite}`", f"\u201cagr join {invite}\u201d.\r\n", invite.upper(), f"\ufeff<{invite}>"]
    for pasted in [*pastes, f"{invite[:40]}\n  {invite[40:]}", f"{invite[:9]}\u200b{invite[9:]}"]:
        assert invites.redeem(pasted) == (server, keys.access)
    asked = agr("join", input=f"{invite}\n")
    assert asked.exit_code == 0 and keys.access.token not in asked.output


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda invite: invite[:50], "not a whole invite"),
        (lambda invite: invite.partition("@")[0], "not a whole invite"),
        (lambda invite: invite.replace("agr1", "agr2"), "Upgrade"),
        (lambda invite: f"agr1-{'a' * 32}{invite[37:]}", "not the one that made this invite"),
        (lambda invite: f"{invite[:37]}{'a' * 32}{invite[69:]}", "mistyped or has been replaced"),
    ],
)
def test_a_bad_invite_is_explained_and_not_kept(server, keys, spoil, words):
    result = agr("join", spoil(keys.access.invite(server)))
    assert (result.exit_code, invites.joined()) == (1, [])
    assert words in result.output and keys.access.token not in result.output


def test_an_invite_does_not_open_its_makers_other_servers():
    keys = team_keys()
    with local_server() as own:
        assert (
            "not the one that made this invite" in agr("join", keys.access.invite(Address.parse(own))).output
        )
        with bare_channel(own, own_keys().access) as channel:
            status, _ = call(channel, "/anygame.v1.Render/ListJobs", f"Bearer {keys.access.token}")
    assert status == grpc.StatusCode.UNAUTHENTICATED


def test_keys_are_kept_and_a_new_invite_locks_out_the_old():
    keys = team_keys()
    assert team_keys() == keys
    renewed = team_keys(new_token=True)
    assert team_keys() == renewed
    with team_server(renewed) as server:
        invites.remember(server, keys.access)
        check_server(server, 30)  # its operator is not locked out
        (secret_files.folder() / secret_files.TEAM_KEYS).unlink()
        with (
            LiveClient(server=str(server), config=Config()) as client,
            pytest.raises(ServerError, match="replaced"),
        ):
            client.wait_ready(30)
        agr("join", renewed.access.invite(server))
        check_server(server, 30)


def test_another_server_at_a_joined_address_is_not_told_the_token(keys):
    with team_server(new_keys()) as other:
        invites.remember(other, keys.access)
        with pytest.raises(ServerError, match="not the one that you joined"):
            check_server(other, 30)


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "192.0.2.1", "example.invalid"])
def test_nothing_goes_beyond_loopback_without_a_token_and_tls(host, no_sockets):
    assert "Add --team" in agr("serve", "--host", host).output
    with pytest.raises(ServerError, match="agr join"):
        open_channel(Address(host, 7654))


def test_team_listens_everywhere_and_invites_to_the_likeliest_address(monkeypatch, no_sockets):
    @contextmanager
    def serving(address, *_, **options):
        asked.append((address, options["keys"]))
        yield address

    def interrupt(_):
        asked.append(invites.joined())
        raise KeyboardInterrupt

    hosts = {"docker0": "172.17.0.1", "lo": "127.0.0.1", "tailscale0": "100.64.0.7", "wlan0": "192.168.1.20"}
    entries = {name: [SimpleNamespace(family=socket.AF_INET, address=host)] for name, host in hosts.items()}
    asked = []
    monkeypatch.setattr(team, "psutil", SimpleNamespace(net_if_addrs=lambda: entries, net_if_stats=dict))
    monkeypatch.setattr("anygame_server.service.server.serving", serving)
    monkeypatch.setattr("anygame_cli.serve.time", SimpleNamespace(sleep=interrupt))
    result = agr("serve", "--team")
    own = [Address("192.168.1.20", 7654)]
    assert (asked, result.exit_code, invites.joined()) == ([(("0.0.0.0", 7654), team_keys()), own], 130, [])
    assert team_keys().access.invite(own[0]) in result.output and "100.64.0.7 or 172.17.0.1" in result.output


@pytest.mark.skipif(os.name != "posix", reason="it reads file modes and sends a signal")
def test_serve_team_from_its_invite_to_ctrl_c(tmp_path, monkeypatch):
    command = [*AGR, "serve", "--team", "--host", "127.0.0.1", "--port", "0", "--log", "debug"]
    with child(command, umask=0) as process:
        invite = next(found[0] for line in process.stdout if (found := re.search(r"agr1-\S+", line)))
        server = Address.parse(invite.partition("@")[2])
        check_server(server, 30)  # its operator needs no invite
        secrets = [secret_files.folder(), *secret_files.folder().iterdir()]
        assert [stat.S_IMODE(path.stat().st_mode) for path in secrets] == [0o700, 0o600, 0o600]
        token = team_keys().access.token
        monkeypatch.setenv("ANYGAME_CONFIG", str(tmp_path / "Zoë's laptop"))
        assert agr("join", invite).exit_code == 0
        clip = write_clip(tmp_path / "run.agr", 1)
        result = agr("restyle", clip, "-o", tmp_path / "out", "--backend", "vace", "--server", server)
        assert "offers no vace model" in result.output
        process.send_signal(signal.SIGINT)
        log = process.communicate(timeout=60)[1]
    events = [json.loads(line)["event"] for line in log.removesuffix("Cancelled.\n").splitlines()]
    assert (events[-1], process.returncode) == ("stopped", 130)
    assert {"started", "call"} <= set(events) and token not in log


def test_a_team_gets_default_weights_only_if_the_operator_offers_them():
    for backend in ("h3", "vace", "framediffuser"):
        with pytest.raises(ServerError, match=f"offers no {backend} model"):
            settings_of(Style(backend=backend), TeamModels())
    assert settings_of(Style(backend="vace"), TeamModels(wan={"backend": "vace"})) == {}
    assert settings_of(Style(), TeamModels()) == {}


def test_version_1_secrets_open():
    shutil.copytree(FIXTURES / "v1.secrets", secret_files.folder())
    (address,) = invites.joined()
    assert (address, invites.access_to(address)) == (("127.0.0.1", 7654), team_keys().access)
    with team_server(team_keys()) as server:
        check_server(server, 30, invites.access_to(address))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda text: text[:-9], "damaged. Delete it"),
        (lambda text: "[]", "damaged"),
        (lambda text: text.replace('"token": "', '"token": "\\n'), "damaged"),
        (lambda text: text.replace("PRIVATE KEY-----\\n", "PRIVATE KEY-----\\nAAAA"), "damaged"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "Upgrade"),
    ],
)
def test_damaged_keys_are_explained_and_left_alone(change, words):
    team_keys()
    path = secret_files.folder() / "server.json"
    path.write_text(text := change(path.read_text()))
    with pytest.raises(ServerError, match=words):
        team_keys()
    assert path.read_text() == text


def test_secrets_stay_out_of_a_repr(keys):
    assert keys.access.token not in repr(keys) and "PRIVATE" not in repr(keys)
    assert ssl.PEM_HEADER in repr(keys)
