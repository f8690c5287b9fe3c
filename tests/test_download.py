import hashlib
import io
import json
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import tiny_encoders

GO = "".join(f"[Term]\nid: GO:{n}\nname: root\n\n" for n in ("0008150", "0005575", "0003674"))


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if (content := self.server.files.get(self.path)) is None:
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Length", str(len(content) + 99 * ("broken" in self.path)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    """On loopback. Each default address leads here too, so no test can reach another host."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as running:
        running.files, running.asked = {}, []
        running.url = f"http://127.0.0.1:{running.server_port}"
        running.cache = tmp_path / "cache"
        monkeypatch.setenv("ONTOBOOST_CACHE", str(running.cache))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        for name in ("craft", "go", "elmo"):
            monkeypatch.setenv(f"ONTOBOOST_{name.upper()}_URL", f"{running.url}/{name}")
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


def kept(server):
    return sorted(path.name for path in server.cache.rglob("*") if path.is_file())


def archive_of(folder, *extra):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w:gz") as archive:
        archive.add(folder, "CRAFT-4.0.1")
        for name in extra:
            archive.addfile(tarfile.TarInfo(name))
    return stream.getvalue()


def test_go_is_fetched_once_with_its_hash_and_a_failed_refresh_keeps_it(cli, server):
    server.files["/go"] = GO.encode()
    first, second = cli("download", "go"), cli("download", "GO")
    path = Path(first.out.strip())
    assert "Downloading" in first.err and second.out == first.out and server.asked == ["/go"]
    record = json.loads((path.parent / "download.json").read_text())
    assert record["sha256"] == {"go-basic.obo": hashlib.sha256(GO.encode()).hexdigest()}
    path.write_text("")
    assert cli("download", "go").status == 0 and len(server.asked) == 2
    server.files["/go"] = b"<html>Sign in</html>"
    assert cli("download", "go", "--refresh").refused("nothing was kept")
    assert path.read_text() == GO and kept(server) == ["download.json", "go-basic.obo"]
    server.files["/go"] = GO.encode() + b"\n"
    assert cli("download", "go", "--refresh").status == 0 and path.read_text() == GO + "\n"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("/absent", None, "404"),
        ("/broken", GO.encode(), "broke off"),
        ("/cut", f"{GO}is_a: GO:2000001\n".encode(), "cut short"),
        ("/part", GO.encode()[:68], "lacks GO's root GO:0003674"),
    ],
)
def test_a_bad_download_leaves_nothing(cli, server, name, content, cause):
    server.files[name] = content
    assert cli("download", "go", "--url", server.url + name).refused(name, cause)
    assert kept(server) == []


def test_elmo_must_agree_with_its_options(cli, server, tmp_path):
    folder = tiny_encoders.write_elmo(tmp_path / "elmo")
    server.files |= {f"/elmo{path.name}": path.read_bytes() for path in folder.iterdir()}
    assert cli("download", "elmo").status == 0
    assert kept(server) == ["download.json", "options.json", "weights.hdf5"]
    server.files["/elmooptions.json"] = server.files["/elmooptions.json"].replace(b": 6", b": 7")
    assert cli("download", "elmo", "--refresh").refused("has the shape")


def test_craft_must_be_whole(cli, server, own_craft, monkeypatch):
    whole = server.files["/craft"] = archive_of(own_craft)
    assert cli("download", "craft").refused("has 6 articles", "97")
    monkeypatch.setattr("ontoboost.download.CRAFT_ARTICLES", 6)
    server.files["/craft"] = whole[: len(whole) // 2]
    assert cli("download", "craft").refused("not a whole")
    server.files["/craft"] = archive_of(own_craft, "CRAFT/articles/../../outside")
    assert cli("download", "craft").refused("safe archive")
    (own_craft / "concept-annotation/PARTS/PARTS/knowtator/5.txt.knowtator.xml").unlink()
    server.files["/craft"] = archive_of(own_craft)
    assert cli("download", "craft").refused("lacks", "5.txt.knowtator.xml")
    assert kept(server) == []


def test_reproduce_with_no_path_downloads_craft(cli, server, craft, tmp_path, monkeypatch):
    monkeypatch.setattr("ontoboost.download.CRAFT_ARTICLES", 6)
    server.files["/craft"] = archive_of(craft)
    options = ("--sets", "PARTS", "--only", "grounded-official", "--pipeline", "builtin")
    run = cli("reproduce", *options, "-o", tmp_path / "r")
    assert run.status == 0 and "Downloading CRAFT" in run.err, run.err
    assert "The grounded tagger | 1.000" in (tmp_path / "r/report.md").read_text()
