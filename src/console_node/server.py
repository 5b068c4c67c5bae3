"""Serves the console's pages, and decides who may use them."""

import logging
import secrets
import socket
import threading
from collections.abc import Iterable
from typing import Any

from flask import Blueprint, Flask, abort, redirect, request
from pydantic import ValidationError
from werkzeug.exceptions import HTTPException
from werkzeug.serving import WSGIRequestHandler, generate_adhoc_ssl_context, make_server

from courtside_core.documents import explain
from courtside_core.errors import CourtsideError
from courtside_ros.network import domain_folder

LOOPBACK = "127.0.0.1"
LOCAL_NAMES = (LOOPBACK, "localhost")
_LARGEST_REQUEST_BYTES = 200_000
_COOKIE = "courtside_token"
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def make_app(parts: Iterable[Blueprint], names: Iterable[str], token: str = "") -> Flask:
    """It answers only to these host names, so a site cannot point a name of its own at it."""
    app = Flask("console_node")
    app.config["MAX_CONTENT_LENGTH"] = _LARGEST_REQUEST_BYTES
    app.json.sort_keys = False  # type: ignore[attr-defined]
    for part in parts:
        app.register_blueprint(part)

    @app.before_request
    def admit() -> Any:
        if request.host.partition(":")[0] not in names:
            abort(403, f"the console answers only as {' or '.join(names)}")
        if _comes_from_another_site():
            abort(403, "other sites may not use the console")
        if request.method == "POST" and not request.is_json:
            abort(415, "send application/json")
        return _check_token(token) if token else None

    @app.after_request
    def harden(response: Any) -> Any:
        response.headers.update({n: v for n, v in _HEADERS.items() if n not in response.headers})
        return response

    app.register_error_handler(HTTPException, lambda error: _refusal(error.description, error.code))
    app.register_error_handler(CourtsideError, lambda error: _refusal(str(error), 409))
    app.register_error_handler(ValidationError, lambda error: _refusal(why_invalid(error), 400))
    return app


def why_invalid(error: ValidationError) -> str:
    keys, reason = explain(error)
    return f"{'.'.join(map(str, keys))}: {reason}".removeprefix(": ")


def _refusal(reason: str, status: int) -> Any:
    return reason, status, {"Content-Type": "text/plain; charset=utf-8"}


def _comes_from_another_site() -> bool:
    """Another site may link to a page, and do no more."""
    own = f"{request.scheme}://{request.host}"
    is_link = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
    is_ours = request.headers.get("Sec-Fetch-Site", "none") in ("same-origin", "none")
    return request.headers.get("Origin", own) != own or not (is_ours or is_link)


def _check_token(token: str) -> Any:
    """One in a page's address becomes a cookie, so that it does not stay on show."""
    given = request.args.get("token") or request.cookies.get(_COOKIE, "")
    if not secrets.compare_digest(given.encode(), token.encode()):
        abort(403, "open the address that Courtside printed, with its token")
    if request.path.startswith("/api/") or "token" not in request.args:
        return None
    response = redirect("/" + request.path.lstrip("/\\"))
    response.set_cookie(_COOKIE, token, httponly=True, samesite="Lax")
    return response


def kept_token(name: str) -> str:
    """It outlives a restart, so that a tablet in the middle of a study goes on working."""
    path = domain_folder() / f"{name}_token"
    if not (path.exists() and path.read_text()):
        path.touch(mode=0o600)
        path.write_text(secrets.token_hex(10))
    return path.read_text()


class _Handler(WSGIRequestHandler):
    timeout = 20


class Server:
    def __init__(self, app: Flask, address: str, port: int, *, is_encrypted: bool = False) -> None:
        """An encrypted one makes up its own certificate."""
        scheme = "https" if is_encrypted else "http"
        certificate = generate_adhoc_ssl_context() if is_encrypted else None
        logging.getLogger("werkzeug").setLevel(logging.CRITICAL)
        with _listening(address, port) as listener:
            self.url = f"{scheme}://{address}:{listener.getsockname()[1]}/"
            self._server = make_server(
                address, 0, app, True, 1, _Handler, ssl_context=certificate, fd=listener.fileno()
            )
        if is_encrypted:  # in each request's own thread, or one slow phone would stall them all
            self._server.socket.do_handshake_on_connect = False  # type: ignore[attr-defined]
        threading.Thread(target=self._server.serve_forever, args=[60], daemon=True).start()

    def close(self) -> None:
        self._server.socket.shutdown(socket.SHUT_RDWR)  # which wakes its thread
        self._server.shutdown()


def _listening(address: str, port: int) -> socket.socket:
    try:
        return socket.create_server((address, port))
    except OSError as error:
        if port:
            return _listening(address, 0)
        raise CourtsideError(
            f"the console cannot listen on {address}: {error.strerror}. "
            "`ip address` lists this machine's addresses"
        ) from None
