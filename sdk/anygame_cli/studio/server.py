"""The studio's web server. It answers only its own page, on this machine."""

from __future__ import annotations

import io
import secrets
import socket
import threading
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import click
from flask import Flask, Response, abort, jsonify, render_template, request
from PIL import Image
from werkzeug.exceptions import HTTPException
from werkzeug.serving import WSGIRequestHandler, make_server

import anygame_sdk as agr
from anygame_cli.studio.state import clip_state, thing_state
from anygame_cli.studio.takes import Takes
from anygame_cli.studio.tasks import Tasks
from anygame_sdk.errors import ServerError
from anygame_sdk.looks.format import default_first
from anygame_sdk.looks.format.art.limits import MAX_BYTES
from anygame_sdk.looks.settings import SETTINGS

_HOST = "127.0.0.1"
_THUMBNAIL = 320, 240
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # the address holds the token
    "X-Content-Type-Options": "nosniff",
}
_TYPES = {"js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"}  # Windows may guess otherwise


class Studio:
    """It takes its port at once, so that one that is in use is refused before a take is recorded."""

    def __init__(self, port: int) -> None:
        try:
            self._socket = socket.create_server((_HOST, port))
        except OSError as error:
            raise ServerError(f"Cannot listen on port {port}: {error.strerror}. Leave --port out.") from None
        self._port, self._token = self._socket.getsockname()[1], secrets.token_urlsafe(24)
        self.address = f"http://{_HOST}:{self._port}/?token={self._token}"
        self._closers: list[Callable[[], None]] = [self._socket.close]

    def start(self, editor: agr.Editor, takes: Takes | None, overwrite: bool = False) -> threading.Thread:
        tasks = Tasks(editor, takes, overwrite)
        app = _routed(_guarded(self._token, self._port), editor, tasks)
        server = make_server(_HOST, self._port, app, True, request_handler=_Quiet, fd=self._socket.fileno())
        (thread := threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True)).start()
        self._closers += [tasks.close, server.shutdown]
        return thread

    def __enter__(self) -> Studio:
        return self

    def __exit__(self, *_: object) -> None:
        for close in reversed(self._closers):
            close()


class _Quiet(WSGIRequestHandler):
    def log_request(self, *_: Any, **__: Any) -> None:
        pass


def _guarded(token: str, port: int) -> Flask:
    app = Flask(__name__, static_folder="web", static_url_path="/web", template_folder="web")
    app.config["MAX_CONTENT_LENGTH"] = MAX_BYTES
    hosts = [f"{name}:{port}".removesuffix(":80") for name in (_HOST, "localhost")]

    @app.before_request
    def check() -> None:
        host = request.headers.get("Host")
        if host not in hosts or request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            abort(403, "The studio answers only its own page, on this machine.")
        if not secrets.compare_digest(request.args.get("token", "").encode(), token.encode()):
            abort(403, "Open the whole address that agr studio printed, with its token.")

    @app.after_request
    def finish(response: Response) -> Response:
        response.headers.update(_HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        if request.endpoint == "static" and response.status_code == 200:
            response.mimetype = _TYPES.get(request.path.rpartition(".")[2], "text/plain")
        return response

    @app.errorhandler(agr.AnygameError)
    @app.errorhandler(HTTPException)
    def refuse(error: Any) -> Response:
        status, text = getattr(error, "code", 400), getattr(error, "description", str(error))
        text = (
            f"The file is over the limit of {MAX_BYTES >> 20} MB. Save it smaller." if status == 413 else text
        )
        return Response(text.encode(errors="replace"), status, mimetype="text/plain")

    app.add_url_rule("/", "page", lambda: render_template("page.html", token=token))
    return app


def _routed(app: Flask, editor: agr.Editor, tasks: Tasks) -> Flask:
    changes: dict[str, Callable[[str, str], None]] = {
        "art": editor.set_art,
        "role": editor.set_role,
        "layer": editor.set_layer,
        "kind": editor.rename,
        "look": lambda name, value: editor.set_look(**{name: value}),
        "file": lambda name, filename: editor.add_art(name, request.get_data(), filename),
        "undo": lambda *_: editor.undo(),
        "redo": lambda *_: editor.redo(),
    }

    def text(name: str) -> str:
        return request.args.get(name, "")

    def frame() -> int:
        return min(max(request.args.get("frame", 0, int), 0), len(editor.clip) - 1)

    @app.get("/state")
    def state() -> Response:
        editor.refresh()
        task = tasks.latest and asdict(tasks.latest)
        return jsonify(clip_state(editor, frame()) | {"task": task, "tasks": tasks.names})

    @app.get("/things")
    def things() -> Response:
        return jsonify([thing_state(editor, thing) for thing in editor.things(frame())])

    @app.get("/thing")
    def thing() -> Response:
        x, y = (request.args.get(name, -1, int) for name in "xy")
        return jsonify(thing_state(editor, editor.thing_at(frame(), x, y)))

    @app.get("/gallery")
    def gallery() -> Response:
        return jsonify(editor.art_for(text("name"), text("words")))

    @app.get("/<any(raw, styled):sort>.jpg")
    def picture(sort: str) -> Response:
        image = Image.fromarray(editor.raw(frame()) if sort == "raw" else editor.styled(frame()))
        return _encoded(image, "jpeg", quality=93, subsampling=0)

    @app.get("/sketch.jpg")
    def sketch() -> Response:
        if text("value") not in {"name": default_first(), "setting": SETTINGS}.get(text("option"), ()):
            abort(400)
        image = Image.fromarray(editor.sketch(frame(), **{text("option"): text("value")}))
        image.thumbnail(_THUMBNAIL, Image.Resampling.LANCZOS)
        return _encoded(image, "jpeg", quality=88)

    @app.get("/icon.png")
    def icon() -> Response:
        response = _encoded(editor.icon(text("sort"), text("label"), text("kind")), "png", compress_level=1)
        response.headers["Cache-Control"] = "private, max-age=3600"  # the page puts the look in the address
        return response

    @app.post("/change/<what>")
    def change(what: str) -> Response:
        (changes.get(what) or abort(404))(text("name"), text("value"))
        return jsonify(editor.revision)

    @app.post("/settle")
    def settle() -> Response:
        editor.settle()
        return jsonify(editor.revision)

    @app.post("/brief")
    def brief() -> Response:
        return jsonify(tasks.brief())

    @app.post("/task/<name>")
    def task(name: str) -> Response:
        if name == "cancel":
            tasks.cancel()
        elif name == "open" and tasks.latest and tasks.latest.written:
            click.launch(tasks.latest.written)
        else:
            tasks.start(name if name in tasks.names else abort(404))
        return jsonify(None)

    return app


def _encoded(image: Image.Image, format: str, **options: int) -> Response:
    image.save(data := io.BytesIO(), format, **options)
    return Response(data.getvalue(), mimetype=f"image/{format}")
