"""A real Ray cluster, which keeps to this machine."""

import os
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from secrets import token_hex

import pytest
from batches import contents, start, wait_for, write_abstracts

from ontoboost.bulk.cluster import private_cluster

pytest.importorskip("ray")
import psutil  # it comes with Ray

# Every Python process of the cluster runs this. It stops and notes any call to another machine.
GUARD = """
import os, socket, sys

def check(event, given):
    if event in ("socket.connect", "socket.getaddrinfo"):
        target = given[1] if event == "socket.connect" else given
        own = (None, "localhost", "127.0.0.1", "::1", socket.gethostname())
        if isinstance(target, tuple) and target[0] not in own:
            with open(os.path.join(os.path.dirname(__file__), "calls"), "a") as calls:
                print(target[0], file=calls)
            raise OSError("no network in tests")

sys.addaudithook(check)
"""


@pytest.fixture
def guarded(tmp_path):
    folder = tmp_path / "guard"
    folder.mkdir()
    (folder / "sitecustomize.py").write_text(GUARD)
    paths = os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))
    with tempfile.TemporaryDirectory() as short:  # Ray's sockets need a short path
        yield os.environ | {"PYTHONPATH": paths, "RAY_TMPDIR": short}
    assert not (folder / "calls").exists(), (folder / "calls").read_text()


@pytest.fixture
def cluster(guarded, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    environment = guarded | private_cluster(tmp_path)
    environment |= {
        "PYTHONUNBUFFERED": "1",
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": token_hex(),
    }
    options = ["--head", f"--port={port}", "--num-cpus=2", "--include-dashboard=false", "--block"]
    command = [Path(sys.executable).with_name("ray"), "start", *options, "--disable-usage-stats"]
    with (tmp_path / "log").open("w") as log:
        head = psutil.Popen(command, env=environment, stdout=log, stderr=subprocess.STDOUT)
    try:
        wait_for(lambda: "runtime started" in (tmp_path / "log").read_text() or head.poll())
        assert head.poll() is None, (tmp_path / "log").read_text()
        yield head, f"127.0.0.1:{port}", environment
    finally:
        for process in (*head.children(recursive=True), head):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        head.wait()


def writer_of(folder, head):
    """The worker that has a shard open, stopped so that it cannot finish it."""
    for process in head.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if "MapWorker" in "".join(process.cmdline()):
                process.suspend()
                if any(Path(file.path).parent == folder for file in process.open_files()):
                    return process
                process.resume()


def test_a_killed_worker_changes_nothing(bundled, cluster, tmp_path):
    head, address, environment = cluster
    source, out = write_abstracts(tmp_path / "in", files=4, each=600), tmp_path / "out"
    options = (source, "--shard-size", 50, "--format", "parquet", "-o")
    process = start(*options, out, "--ray", address, env=environment)
    wait_for(lambda: len(list(out.glob("0*"))) > 2)
    wait_for(lambda: writer_of(out, head)).kill()
    cluster = {child.pid for child in head.children(recursive=True)}
    listening = {
        connection.laddr.ip
        for connection in psutil.net_connections()
        if connection.status == "LISTEN" and connection.pid in cluster
    }
    said = process.communicate(timeout=200)[1]
    assert process.returncode == 3 and "Tagged 2399 documents" in said, said
    assert said.count("document 605 is damaged") == 1
    assert listening and listening <= {"127.0.0.1", "::ffff:127.0.0.1", "::1"}
    start(*options, f"{tmp_path}/alone/", "--jobs", 1).communicate()
    assert contents(out) == contents(tmp_path / "alone") and len(contents(out)) == 48


def test_a_cluster_of_its_own_writes_one_file(bundled, cli, guarded, tmp_path):
    source = write_abstracts(tmp_path / "in")
    process = start("in", "--ray", "local", "-j", 1, "-o", "a.jsonl", env=guarded, cwd=tmp_path)
    said = process.communicate(timeout=200)[1]
    assert process.returncode == 3, said
    assert (tmp_path / "a.jsonl").read_text() == cli("annotate", source, "--format", "jsonl").out
