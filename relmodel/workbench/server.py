"""Serves one page and one socket on loopback, to whoever has the token and comes from that page."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any, NamedTuple

from aiohttp import WSMsgType, web

from relmodel.views.html.page import asset, page
from relmodel.workbench.desk import Desk

LOOPBACK = "127.0.0.1"
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


class Addresses(NamedTuple):
    """`launch` works once. It is for a browser's command line, which other users of the machine can read."""

    page: str
    launch: str


@asynccontextmanager
async def serving(desk: Desk, port: int) -> AsyncIterator[Addresses]:
    """Port 0 is any free one. Raises OSError if the port cannot be had."""
    site = _Site(desk)
    application = web.Application(middlewares=[site.guard])
    application.add_routes([web.get("/", site.page), web.get("/socket", site.socket)])
    runner = web.AppRunner(application, access_log=None, shutdown_timeout=0.05)
    await runner.setup()
    try:
        await web.TCPSite(runner, LOOPBACK, port).start()
        base = f"http://{LOOPBACK}:{runner.addresses[0][1]}/?token="
        yield Addresses(base + site.token, base + site.launch_token)
    finally:
        await runner.cleanup()


class _Site:
    def __init__(self, desk: Desk) -> None:
        self.token, self.launch_token = secrets.token_urlsafe(24), secrets.token_urlsafe(24)
        self._desk = desk
        body, styles, script = (
            asset(f"workbench.{kind}", "relmodel.workbench") for kind in ("html", "css", "js")
        )
        self._page = page("relmodel", body, styles, script)

    @web.middleware
    async def guard(
        self, request: web.Request, handler: Callable[[web.Request], Awaitable[web.StreamResponse]]
    ) -> web.StreamResponse:
        host, origin = request.headers.get("Host", ""), request.headers.get("Origin")
        name, _, port = host.partition(":")  # any port, as a tunnel may change it
        if name not in (LOOPBACK, "localhost") or not (port or "80").isdecimal():
            raise web.HTTPForbidden(text="This server answers only to 127.0.0.1 and localhost.")
        if origin != f"http://{host}" and (origin is not None or request.path != "/"):
            raise web.HTTPForbidden(text="This server answers only to its own page.")
        token = request.query.get("token", "").encode(errors="replace")
        if secrets.compare_digest(token, self.launch_token.encode()):
            self.launch_token = secrets.token_urlsafe(24)
            raise web.HTTPFound(f"/?token={self.token}", headers=_HEADERS)
        if not secrets.compare_digest(token, self.token.encode()):
            raise web.HTTPForbidden(text="Open the address that `relmodel serve` printed, with its token.")
        return await handler(request)

    async def page(self, request: web.Request) -> web.Response:
        return web.Response(text=self._page, content_type="text/html", headers=_HEADERS)

    async def socket(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        sending = asyncio.create_task(self._send(socket))
        try:
            async for message in socket:
                if message.type == WSMsgType.TEXT:
                    with suppress(ValueError):
                        self._desk.hear(message.json())
        finally:
            sending.cancel()
        return socket

    async def _send(self, socket: web.WebSocketResponse) -> None:
        """Each message has the parts of the desk's display that this page has not seen."""
        seen: dict[str, Any] = {}
        with suppress(ConnectionError):
            while True:
                changed = self._desk.changed
                news = {key: part for key, part in self._desk.display.items() if seen.get(key) is not part}
                seen |= news
                await socket.send_json(news)
                await changed.wait()
