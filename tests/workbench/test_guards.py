"""Who the server answers. Every request goes to the server that these tests start, on loopback."""

import asyncio
import http.client
import socket
from urllib.parse import urlsplit

import pytest

from relmodel.cli.main import run
from relmodel.workbench.desk import Desk

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


def get(url, path="/", query=None, **headers):
    address = urlsplit(url)
    connection = http.client.HTTPConnection(address.hostname, address.port, timeout=20)
    connection.request("GET", f"{path}?{address.query if query is None else query}", headers=headers)
    response = connection.getresponse()
    connection.close()
    return response


def test_it_wants_the_token(server):
    assert urlsplit(server.url).hostname == "127.0.0.1"
    assert get(server.url).status == 200
    for query in ("", "token=", "token=wrong", "token=%C3%A9%FF"):
        assert get(server.url, query=query).status == 403


def test_it_checks_the_host(server):
    port = urlsplit(server.url).port
    assert get(server.url, Host=f"localhost:{port}").status == 200
    for host in (f"example.test:{port}", f"localhost.example.test:{port}", "localhost:1@example.test", ""):
        assert get(server.url, Host=host).status == 403


def test_the_socket_wants_its_own_origin_and_the_token(server):
    own = f"http://{urlsplit(server.url).netloc}"
    assert get(server.url, "/socket", Origin=own, **UPGRADE).status == 101
    assert get(server.url, "/socket", "", Origin=own, **UPGRADE).status == 403
    assert get(server.url, "/socket", **UPGRADE).status == 403
    for origin in ("http://example.test", "http://127.0.0.1:1", "null"):
        assert get(server.url, "/socket", Origin=origin, **UPGRADE).status == 403
        assert get(server.url, Origin=origin).status == 403


def test_it_serves_no_files(server):
    own = f"http://{urlsplit(server.url).netloc}"
    for path in ("/model.rm", "/../model.rm", "/workbench.js", str(server.model)):
        assert get(server.url, path, Origin=own).status == 404


def test_the_address_for_the_browser_works_once():
    serving = pytest.importorskip("relmodel.workbench.server").serving

    async def visit():
        async with serving(Desk("unread.rm"), 0) as addresses:
            return addresses, [await asyncio.to_thread(get, addresses.launch) for _ in range(2)]

    addresses, (first, second) = asyncio.run(visit())
    assert addresses.page.endswith(first.headers["Location"])
    assert (first.status, second.status) == (302, 403)


def test_a_taken_port_and_a_missing_file_are_refused(server, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert run(["serve", str(server.model), "--no-browser", "--port", str(taken.getsockname()[1])]) == 2
    assert "cannot listen on port" in capsys.readouterr().err
    assert run(["serve", "absent.rm"]) == 2
    assert "absent.rm" in capsys.readouterr().err
