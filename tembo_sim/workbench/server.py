"""HTTP on loopback, for the page alone.

An experiment can name code, so every request needs the address's token, this host and, if it gives one, this origin.
"""

import secrets
import socket
import threading
from importlib import resources
from pathlib import PurePath

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.plan.errors import RunError
from tembo_sim.workbench.dispatch import Dispatcher

_HOST = "127.0.0.1"
_LARGEST_REQUEST = 100_000  # bytes
# Given here, since Windows looks them up in a registry that other programs change.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_HEADERS = {"Cache-Control": "no-store", "Referrer-Policy": "same-origin", "X-Content-Type-Options": "nosniff"}
_OWN_FILES_ONLY = "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"


def _page_files() -> dict[str, bytes]:
    files = [*resources.files(__package__).joinpath("static").iterdir()]
    files.append(resources.files("tembo_sim.report").joinpath("templates", "page.css"))
    return {file.name: file.read_bytes() for file in files if PurePath(file.name).suffix in _MEDIA_TYPES}


def listen(port: int) -> socket.socket:
    """0 is any port that is free."""
    try:
        return socket.create_server((_HOST, port))
    except OSError as error:
        raise InputError(f"port {port} is in use, or is not open to you. Give --port another number.") from error


class Server:
    """It serves from a thread of its own, so that Ctrl-C reaches the caller."""

    def __init__(self, dispatcher: Dispatcher, listener: socket.socket) -> None:
        self._dispatcher, self._files, self._token = dispatcher, _page_files(), secrets.token_urlsafe(24)
        self._hosts = [f"{name}:{listener.getsockname()[1]}" for name in (_HOST, "localhost")]
        self.address = f"http://{self._hosts[0]}/{self._token}/"
        self.has_stopped = False  # with every request answered and every game ended
        app = Starlette(routes=[Route("/{path:path}", self._respond, methods=["GET", "POST"])])
        self._server = uvicorn.Server(uvicorn.Config(app, log_level="error", lifespan="off", ws="none"))
        self._thread = threading.Thread(target=self._server.run, args=[[listener]], daemon=True)
        self._thread.start()

    def wait(self) -> None:
        while self._thread.is_alive():
            self._thread.join(0.2)  # on Windows, Ctrl-C does not interrupt a longer wait
        raise RunError("the workbench's server has stopped. Unsaved work is kept: start it again.")

    def stop(self) -> bool:
        """Whether every request has been answered."""
        self._server.should_exit = True
        self._thread.join(1)
        return not self._thread.is_alive()

    def _is_from_the_page(self, request: Request, token: str) -> bool:
        host = request.headers.get("host")
        is_local = host in self._hosts and request.headers.get("origin", f"http://{host}") == f"http://{host}"
        return is_local and secrets.compare_digest(token.encode(), self._token.encode())

    async def _respond(self, request: Request) -> Response:
        token, slash, name = request.path_params["path"].partition("/")
        if not (slash and self._is_from_the_page(request, token)):
            response: Response = PlainTextResponse("Open the whole address that `tembo-sim workbench` printed.", 403)
        elif request.method == "POST":
            response = await self._act(request, name)
        elif name == "news":
            response = JSONResponse(await run_in_threadpool(self._dispatcher.news, dict(request.query_params)))
        elif review := self._dispatcher.playing.review_pages.get(name):
            response = HTMLResponse(review)  # which has its own content security policy
        elif (name := name or "index.html") in self._files:
            media_type = _MEDIA_TYPES[PurePath(name).suffix]
            response = Response(self._files[name], 200, {"Content-Security-Policy": _OWN_FILES_ONLY}, media_type)
        else:
            response = PlainTextResponse("There is no such page.", 404)
        response.headers.update(_HEADERS)
        return response

    async def _act(self, request: Request, name: str) -> Response:
        if not 0 < int(request.headers.get("content-length", 0)) <= _LARGEST_REQUEST:
            return JSONResponse({"problem": f"A request has from 1 to {_LARGEST_REQUEST:,} bytes."}, 413)
        return JSONResponse(await run_in_threadpool(self._dispatcher.act, name, await request.body()))
