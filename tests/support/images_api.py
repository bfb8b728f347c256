"""A loopback stand-in for OpenAI's images API, which holds requests to its documented limits."""

import base64
import io
import json
import threading
from contextlib import contextmanager
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

from PIL import Image

FIELDS = {"model", "prompt", "size", "n", "quality", "background", "output_format", "image[]", "mask"}


def error(status, message, code=None, **headers):
    return status, {"error": {"message": message, "code": code}}, headers


def answer(data):
    return 200, {"created": 0, "data": [{"b64_json": base64.b64encode(data).decode()}]}, {}


def drawn(call):
    """The first picture that it was given, at the size asked for."""
    call.images[0].resize(call.size).save(data := io.BytesIO(), "PNG", compress_level=1)
    return data.getvalue()


def _fault(call):
    (width, height), fields = call.size, call.fields
    rules = {
        "Unknown parameter.": fields.keys() <= FIELDS,
        "Invalid size.": width % 16 == height % 16 == 0 and max(call.size) <= min(3840, 3 * min(call.size)),
        "Invalid pixel count.": 655_360 <= width * height <= 8_294_400,
        "Invalid images.": 1 <= len(call.images) <= 16,
        "Invalid prompt.": 0 < len(fields["prompt"]) <= 32_000,
        "Invalid format.": fields.get("background") != "transparent" or fields["output_format"] != "jpeg",
    }
    return next((error(400, words) for words, holds in rules.items() if not holds), None)


@contextmanager
def images_api(key=None):
    """Yields its `url`, the `calls` and `gets` so far, and a `script` of answers by a call's number."""
    api = SimpleNamespace(calls=[], gets=[], script={})

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            api.gets.append(self.headers)
            self._send(200, drawn(api.calls[-1]), {})

        def do_POST(self):
            head = f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode()
            body = message_from_bytes(
                head + self.rfile.read(int(self.headers["Content-Length"])), policy=policy.HTTP
            )
            parts = [
                (part.get_param("name", header="content-disposition"), part.get_payload(decode=True))
                for part in body.iter_parts()
            ]
            fields = {name: data.decode() for name, data in parts if name != "image[]"}
            images = [Image.open(io.BytesIO(data)) for name, data in parts if name == "image[]"]
            size = tuple(map(int, fields["size"].split("x")))
            api.calls.append(
                call := SimpleNamespace(headers=self.headers, fields=fields, images=images, size=size)
            )
            if self.path != "/v1/images/edits":
                return self._send(*error(404, "Not found."))
            if key and self.headers["Authorization"] != f"Bearer {key}":
                return self._send(
                    *error(401, f"Incorrect key: {self.headers['Authorization']}", "invalid_api_key")
                )
            scripted = api.script.get(len(api.calls))
            reply = scripted(call) if callable(scripted) else scripted
            return self._send(*(_fault(call) or reply or answer(drawn(call))))

        def _send(self, status, body, headers):
            data = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(status)
            for name, value in {
                "Content-Type": "application/json",
                "Content-Length": len(data),
                **headers,
            }.items():
                self.send_header(name.replace("_", "-"), value)
            self.end_headers()
            self.wfile.write(data)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        api.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield api
        server.shutdown()
