"""What every call passes through: the token, the size of its requests, its status and the log."""

from __future__ import annotations

import hmac
import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import unquote

import grpc
from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor
from google.protobuf.message import DecodeError
from grpc import ServicerContext as Context
from grpc import StatusCode
from grpc_health.v1.health import SERVICE_NAME as HEALTH

from anygame_sdk.clip.structure import check_structure
from anygame_sdk.errors import AnygameError, ServerError
from anygame_server import logs
from anygame_server.runner.failures import explain
from anygame_server.runner.work import Unfinished
from anygame_server.service.limits import MAX_STRANGERS, BusyError

_COMPLAINT_SECONDS = 1
_REFUSED = (
    "The server's token is missing, mistyped or has been replaced. Its owner's `agr` finds it unaided. "
    "Anyone else runs `agr join` with the invite that `agr serve --team` prints."
)
#: These succeed by the hundred, so that is logged only when debugging.
_ROUTINE = {"FindBlob", "Upload", "Fetch", "ListJobs", "Check", "Watch", "ServerReflectionInfo"}
#: These would outlast any wait for them, and their clients call again.
_ENDLESS = {"Live", "Watch", "ServerReflectionInfo"}


class _Call(NamedTuple):
    method: MethodDescriptor | None
    context: Context
    admitted: bool


class CallInterceptor(grpc.ServerInterceptor):
    """Every call needs the `token` but those for the server's health."""

    def __init__(self, services: Iterable[ServiceDescriptor], token: str) -> None:
        self._methods = {f"/{each.full_name}/{m.name}": m for each in services for m in each.methods}
        self._expected = f"Bearer {token}".encode()
        self._strangers = threading.Semaphore(MAX_STRANGERS)
        self._calls: set[_Call] = set()
        self._next_complaint = 0.0

    def intercept_service(
        self, continuation: Callable[..., Any], details: grpc.HandlerCallDetails
    ) -> grpc.RpcMethodHandler | None:
        """Every handler becomes a stream of bytes each way, so that nothing is read before it is wanted."""
        method = self._methods.get(details.method)
        handler = method and continuation(details)
        if admitted := self._admits(details):
            answer = method and partial(_answer, handler, method)
        elif method and method.containing_service.full_name == HEALTH:
            answer = partial(self._answer_stranger, handler, method)
        else:
            answer = _refuse
        return answer and grpc.stream_stream_rpc_method_handler(partial(self._run, answer, method, admitted))

    def end_endless_calls(self) -> None:
        for method, context, _ in self._calls.copy():
            if method and method.name in _ENDLESS and method.containing_service.full_name != HEALTH:
                context.cancel()

    def _admits(self, details: grpc.HandlerCallDetails) -> bool:
        given = dict(details.invocation_metadata).get("authorization", "")
        return hmac.compare_digest(given.encode(errors="replace"), self._expected)

    def _answer_stranger(
        self, handler: grpc.RpcMethodHandler, method: MethodDescriptor, _: Iterator[bytes], context: Context
    ) -> Iterator[bytes]:
        """The whole server's health. The request stays unread: it could be huge, or never come."""
        if not self._strangers.acquire(blocking=False):
            raise BusyError(f"The server already has {MAX_STRANGERS} health calls without its token.")
        try:
            yield from _answer(handler, method, iter([b""]), context)
        finally:
            self._strangers.release()

    def _run(
        self,
        answer: Callable[[Iterator[bytes], Context], Iterator[bytes]],
        method: MethodDescriptor | None,
        admitted: bool,
        requests: Iterator[bytes],
        context: Context,
    ) -> Iterator[bytes]:
        call, started, peer = _Call(method, context, admitted), time.monotonic(), unquote(context.peer())
        status = StatusCode.CANCELLED
        self._calls.add(call)
        try:
            with _refusals(context):
                yield from answer(requests, context)
            status = StatusCode.OK
        finally:
            self._calls.discard(call)
            self._record(call, context.code() or status, peer, time.monotonic() - started)

    def _record(self, call: _Call, status: StatusCode, peer: str, seconds: float) -> None:
        name = call.method.name if call.method else "unknown"
        method = f"{call.method.containing_service.name}/{name}" if call.method else name
        routine = status in (StatusCode.OK, StatusCode.CANCELLED) and name in _ROUTINE
        if not (routine or call.admitted):  # a stranger must not fill the disk
            routine = time.monotonic() < self._next_complaint
            if not routine:
                self._next_complaint = time.monotonic() + _COMPLAINT_SECONDS
        reason = {"reason": details.decode()} if (details := call.context.details()) else {}
        level = logging.DEBUG if routine else logging.INFO
        logs.event(
            "call", level, method=method, status=status.name, peer=peer, seconds=round(seconds, 3), **reason
        )


def _answer(
    handler: grpc.RpcMethodHandler, method: MethodDescriptor, data: Iterator[bytes], context: Context
) -> Iterator[bytes]:
    def parsed(request: bytes | None) -> object:
        try:
            if request is None:
                raise DecodeError("it is missing")
            check_structure(request, method.input_type)
            return handler.request_deserializer(request)
        except (DecodeError, UnicodeDecodeError) as error:
            raise ServerError(f"The request is malformed or too large: {error}.") from None

    act = handler.unary_unary or handler.unary_stream or handler.stream_unary or handler.stream_stream
    result = act(map(parsed, data) if handler.request_streaming else parsed(next(data, None)), context)
    for response in result if handler.response_streaming else [result]:
        yield handler.response_serializer(response)


def _refuse(_: Iterator[bytes], context: Context) -> Iterator[bytes]:
    return context.abort(StatusCode.UNAUTHENTICATED, _REFUSED)


@contextmanager
def _refusals(context: Context) -> Iterator[None]:
    try:
        yield
    except grpc.RpcError:  # the client has gone
        raise
    except BusyError as error:
        context.abort(StatusCode.RESOURCE_EXHAUSTED, str(error))
    except AnygameError as error:
        context.abort(StatusCode.INVALID_ARGUMENT, explain(error))
    except Unfinished as error:  # in a worker, which has put it into words
        context.abort(StatusCode.INTERNAL, str(error))
    except Exception as error:
        if status := context.code():  # the method has chosen one
            context.abort(status, context.details() or "")
        context.abort(StatusCode.INTERNAL, explain(error))
