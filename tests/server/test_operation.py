"""What an operator relies on: health, reflection, stopping, the log and metrics."""

import gc
import hashlib
import json
import socket
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection

import grpc
import pytest
from google.protobuf.descriptor_pool import DescriptorPool
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase
from prometheus_client.parser import text_string_to_metric_families

from anygame_sdk.client import LiveClient
from anygame_sdk.client.address import Address
from anygame_sdk.client.channel import open_channel, open_stub
from anygame_sdk.client.invites import Access
from anygame_sdk.config import Config
from anygame_sdk.errors import ServerError
from anygame_sdk.proto import render_pb2 as pb
from anygame_sdk.proto.render_pb2_grpc import RenderStub
from anygame_server import logs
from anygame_server.service import interceptor
from anygame_server.service.identity import own_keys
from anygame_server.service.metrics import token_file
from anygame_server.service.team import team_keys
from support.frames import make_frame
from support.servers import eventually, local_server, script_backend, styled


def live(server):
    return LiveClient(server=server, backend="passthrough", config=Config())


def stranger(server, keys):
    return open_channel(Address.parse(server), Access(keys.access.certificate, "a" * 32))


def test_health_and_reflection_describe_the_service():
    with local_server() as server, open_channel(Address.parse(server)) as channel:
        for service in ("", "anygame.v1.Render"):
            assert (
                HealthStub(channel).Check(HealthCheckRequest(service=service)).status
                == HealthCheckResponse.SERVING
            )
        database = ProtoReflectionDescriptorDatabase(channel)
        assert {"anygame.v1.Render", "grpc.health.v1.Health"} < set(database.get_services())
        live_method = DescriptorPool(database).FindServiceByName("anygame.v1.Render").methods_by_name["Live"]
        assert live_method.input_type.name == "LiveRequest"


def test_strangers_cannot_take_every_call(monkeypatch):
    monkeypatch.setattr(interceptor, "MAX_STRANGERS", 2)
    keys = team_keys()
    with local_server(keys=keys) as server, stranger(server, keys) as channel:
        watches = []
        for _ in range(2):
            watches.append(HealthStub(channel).Watch(HealthCheckRequest()))
            next(watches[-1])
        with pytest.raises(grpc.RpcError, match="RESOURCE_EXHAUSTED"):
            next(HealthStub(channel).Watch(HealthCheckRequest()))
        with open_channel(Address.parse(server), keys.access) as own:
            assert HealthStub(own).Check(HealthCheckRequest()).status == HealthCheckResponse.SERVING


def test_stopping_says_so_ends_live_streams_and_lets_an_upload_finish(monkeypatch):
    monkeypatch.setattr("anygame_server.service.server.GRACE_SECONDS", 120)
    blob, go_on = pb.Blob(sha256=hashlib.sha256(b"data").hexdigest(), size=4), threading.Event()

    def chunks():
        yield pb.Chunk(blob=blob, data=b"da")
        go_on.wait(60)
        yield pb.Chunk(offset=2, data=b"ta")

    with ExitStack() as running, ThreadPoolExecutor() as pool:
        server = running.enter_context(local_server())
        with live(server) as client, open_channel(Address.parse(server)) as channel:
            styled(client, make_frame())
            stub, health = RenderStub(channel), HealthStub(channel).Watch(HealthCheckRequest())
            upload = stub.Upload.future(chunks())
            eventually(lambda: stub.FindBlob(blob).received)
            assert next(health).status == HealthCheckResponse.SERVING
            stopping = pool.submit(running.close)
            assert [answer.status for answer in health] == [HealthCheckResponse.NOT_SERVING]
            assert "No server answers" in eventually(lambda: client.trouble)
            assert not stopping.done() and client.error is None
            go_on.set()
            assert upload.result(60).complete
            stopping.result(60)


def test_a_streams_renderer_is_freed_when_its_client_leaves(monkeypatch, caplog):
    caplog.set_level("INFO", "anygame_server")
    opened = script_backend(monkeypatch, lambda frame: None)
    gc.disable()
    try:
        with local_server() as server:
            with LiveClient(server=server, backend="scripted", config=Config()) as client:
                styled(client, make_frame())
                opened[0].cycle = opened[0]
                renderer = weakref.ref(opened.pop())
            eventually(lambda: renderer() is None)
            eventually(lambda: "call" in caplog.messages)  # or that line would land in the next test's log
    finally:
        gc.enable()


def test_a_clients_words_stay_in_their_line_and_strangers_cannot_flood_the_log(capsys, monkeypatch):
    keys, name = team_keys(), 'x"}\n{"event": "forged"}\x1b[2J\u2028'
    monkeypatch.setattr(interceptor, "_COMPLAINT_SECONDS", 3600)
    with logs.to_stderr("info"), local_server(keys=keys) as server:
        with pytest.raises(ServerError), open_stub(Address.parse(server), keys.access) as stub:
            stub.Restyle(pb.RestyleRequest(style=pb.Style(backend=name)))
        with stranger(server, keys) as channel:
            for _ in range(5):
                with suppress(grpc.RpcError):
                    RenderStub(channel).ListJobs(pb.ListJobsRequest())
    log = capsys.readouterr().err
    refused, unknown = (line for line in map(json.loads, log.splitlines()) if line["event"] == "call")
    assert (refused["method"], refused["status"]) == ("Render/Restyle", "INVALID_ARGUMENT")
    assert name in refused["reason"] and "127.0.0.1" in refused["peer"]
    assert unknown["status"] == "UNAUTHENTICATED"
    assert log.replace("\n", "").isprintable() and keys.access.token not in log and "a" * 32 not in log


def test_metrics_count_calls_frames_and_jobs_under_fixed_labels():
    with socket.create_server(("127.0.0.1", 0)) as holder:
        port = holder.getsockname()[1]
        with pytest.raises(ServerError, match="--metrics-port"), local_server(metrics_port=port):
            pass

    def get(token):
        with closing(HTTPConnection("127.0.0.1", port)) as connection:
            connection.request(
                "GET", "/metrics", headers={"Authorization": f"Bearer {token}"} if token else {}
            )
            response = connection.getresponse()
            return response.status, response.read().decode()

    def scrape():
        families = text_string_to_metric_families(get(token_file().read_text())[1])
        return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}

    keys = team_keys()
    with local_server(keys=keys, metrics_port=port) as server, stranger(server, keys) as channel:
        for name in ("/made.up/One", "/made.up/Two", "/anygame.v1.Render/Cancel"):
            with suppress(grpc.RpcError):
                channel.unary_unary(name)(b"")
        for status, text in map(get, [None, "a" * 32, keys.access.token, own_keys().access.token]):
            assert status == 401 and "Bearer TOKEN" in text and "anygame_" not in text
        with LiveClient(server=server, backend=" PassThrough", config=Config()) as client:
            styled(client, make_frame())
            figures = scrape()
        eventually(lambda: scrape()["anygame_live_streams",] == 0)
    assert figures["anygame_calls_total", "unknown", "UNAUTHENTICATED"] == 2
    assert figures["anygame_calls_total", "Render/Cancel", "UNAUTHENTICATED"] == 1
    assert figures["anygame_live_render_seconds_count", "passthrough"] >= 1
    assert (figures["anygame_live_streams",], figures["anygame_jobs", "queued"]) == (1, 0)
