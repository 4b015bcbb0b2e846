"""Downloads from a local server that misbehaves."""

import hashlib
import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from stsbench.errors import StsbenchError
from stsbench.resources import fetching
from stsbench.resources.catalogue import Resource, catalogue

CONTENT = b"words\n" * 1000
PIN = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture
def replies(monkeypatch, workspace):
    """What the server does for each request in turn."""
    script, finished = [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            reply = script.pop(0)
            self.send_response(404 if reply == "missing" else 200)
            self.send_header("Content-Length", str(len(reply if isinstance(reply, bytes) else CONTENT)))
            self.end_headers()
            self.wfile.write(reply if isinstance(reply, bytes) else CONTENT[:100])
            if reply == "stalled":
                finished.wait(30)

        def log_message(self, *arguments):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=[0.05]).start()
    monkeypatch.setenv("STSBENCH_MIRROR", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("STSBENCH_CACHE", str(workspace / "cache"))
    monkeypatch.setattr(fetching, "SILENCE_SECONDS", 0.5)
    monkeypatch.setattr(fetching, "PAUSE_SECONDS", 0)
    monkeypatch.setitem(
        catalogue(), "list", Resource("list", "", "", "github", "o/r/c", {"list.txt": PIN}, 0.006)
    )
    monkeypatch.setitem(
        catalogue(), "zip", Resource("zip", "", "", "github", "o/r/c", {"in/list.txt": PIN}, 0.006, "a.zip")
    )
    yield script
    finished.set()
    server.shutdown()
    server.server_close()


def kept():
    return sorted(path.name for path in Path().rglob("*") if path.is_file() and path.suffix != ".lock")


@pytest.mark.parametrize("fault", ["truncated", "stalled", "missing", b"other words"])
def test_a_bad_download_is_refused_and_not_kept_and_a_retry_mends_it(replies, fault):
    replies += [fault] * 4 + [CONTENT]
    with pytest.raises(StsbenchError, match=r"(?s)Could not fetch list.*STSBENCH_MIRROR"):
        fetching.fetch("list")
    assert kept() == []
    assert (fetching.fetch("list") / "list.txt").read_bytes() == CONTENT


def test_a_fetched_resource_needs_no_server_until_it_is_damaged(replies):
    replies += [CONTENT, CONTENT]
    path = fetching.fetch("list") / "list.txt"
    fetching.fetch("list")
    assert len(replies) == 1
    path.write_bytes(CONTENT.upper())
    assert (fetching.fetch("list") / "list.txt").read_bytes() == CONTENT


def test_an_archive_cannot_write_outside_its_folder(replies):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("in/list.txt", CONTENT)
        archive.writestr("../../escaped.txt", "x")
    replies.append(packed.getvalue())
    fetching.fetch("zip")
    assert kept() == ["checksums.json", "list.txt"]


def test_offline_the_command_names_the_resource(cli, replies):
    replies += ["missing"] * 3
    result = cli("download", "baseline")
    assert result.code == 1 and "sts2016/answer-answer" in result.err and "stsbench download" in result.err
