import gzip
import hashlib
import io
import logging
import socket
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest

from cscbench.data.catalog import Source
from cscbench.data.fetching import cache_folder, locate
from cscbench.errors import InputError

CONTENT = b"x,k\n1,a\n2,b\n"
BODIES = {"/plain": CONTENT, "/packed": gzip.compress(CONTENT), "/short": CONTENT, "/other": b"x"}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        if self.server.refusals:
            code, wait = self.server.refusals.pop(0)
            self.send_response(code)
            if wait:
                self.send_header("Retry-After", wait)
            return self.end_headers()
        if self.path not in BODIES:
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Length", str(len(BODIES[self.path])))
        self.end_headers()
        return self.wfile.write(BODIES[self.path][: 5 if self.path == "/short" else None])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.delenv("CSCBENCH_DATA", raising=False)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.refusals = [], []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def source(port, route="/plain"):
    return Source(
        "sets/a.csv", f"http://127.0.0.1:{port}{route}", hashlib.sha256(CONTENT).hexdigest()
    )


@pytest.mark.parametrize("route", ["/plain", "/packed"])
def test_a_file_is_downloaded_once_with_one_line_of_log(server, caplog, route):
    with caplog.at_level(logging.INFO, "cscbench"):
        logging.getLogger("cscbench").addHandler(caplog.handler)
        paths = {locate(source(server.server_port, route)) for _ in range(2)}
        logging.getLogger("cscbench").removeHandler(caplog.handler)
    assert paths == {cache_folder() / "sets/a.csv"}
    assert paths.pop().read_bytes() == BODIES[route]
    assert server.requests == [route]
    assert len(set(caplog.records)) == 1


@pytest.mark.parametrize(
    ("route", "cause"), [("/short", "cut short"), ("/other", "hash"), ("/gone", "Not Found")]
)
def test_a_failed_download_leaves_no_file(server, route, cause):
    with pytest.raises(InputError, match=cause):
        locate(source(server.server_port, route))
    assert list((cache_folder() / "sets").iterdir()) == []


def test_a_member_of_a_zip_archive_is_kept_alone(server, monkeypatch):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("task.pdf", b"x")
        archive.writestr("folder/a.csv", CONTENT)
    monkeypatch.setitem(BODIES, "/zip", packed.getvalue())
    for route, member, cause in [("/zip", "b.csv", "has no b.csv"), ("/plain", "a.csv", "zip")]:
        with pytest.raises(InputError, match=cause):
            locate(replace(source(server.server_port, route), member=member))
    path = locate(replace(source(server.server_port, "/zip"), member="a.csv"))
    assert (list(path.parent.iterdir()), path.read_bytes()) == ([path], CONTENT)


@pytest.fixture
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr("cscbench.data.fetching.time", SimpleNamespace(sleep=taken.append))
    return taken


def test_a_busy_server_is_asked_again_after_the_time_that_it_names(server, pauses):
    server.refusals = [(429, "5"), (503, ""), (503, "Fri, 31 Dec 1999 23:59:59 GMT")]
    assert locate(source(server.server_port)).read_bytes() == CONTENT
    assert pauses == [5, 8, 30]


@pytest.mark.parametrize(
    ("refusals", "tries"), [([(503, "")] * 9, 4), ([(429, "3600")], 1), ([(403, "1")], 1)]
)
def test_asking_again_has_an_end(server, pauses, refusals, tries):
    server.refusals = list(refusals)
    with pytest.raises(InputError, match="Cannot download"):
        locate(source(server.server_port))
    assert (len(server.requests), len(pauses)) == (tries, tries - 1)


def test_a_damaged_copy_in_the_cache_is_replaced(server):
    locate(source(server.server_port)).write_bytes(b"damaged")
    assert locate(source(server.server_port)).read_bytes() == CONTENT


def test_offline_the_message_says_what_to_fetch_and_where_it_goes():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # ours, and not listening
        wanted = source(closed.getsockname()[1])
        with pytest.raises(InputError) as error:
            locate(wanted)
    destination = cache_folder() / wanted.path
    assert wanted.url in str(error.value)
    assert str(destination) in str(error.value)
    destination.write_bytes(CONTENT)
    assert locate(wanted) == destination


def test_a_mirror_comes_first_and_is_checked_after_decompression(server, tmp_path, monkeypatch):
    monkeypatch.setenv("CSCBENCH_DATA", str(tmp_path))
    copy = tmp_path / "sets/a.csv.gz"
    copy.parent.mkdir()
    copy.write_bytes(gzip.compress(CONTENT))
    assert locate(source(server.server_port)) == copy
    copy.write_bytes(gzip.compress(b"other"))
    with pytest.raises(InputError, match="mirror does not have the catalog's hash"):
        locate(source(server.server_port))
    assert server.requests == []
