"""Several jobs, shards, and going on after a kill or a full disk."""

import json
import logging
import os
import resource
import shutil
import signal
from pathlib import Path

import pytest
from batches import contents, start, wait_for, write_abstracts
from filelock import FileLock

from ontoboost.boosting.predictions import read_predictions
from ontoboost.bulk import job, pool, run, tally
from ontoboost.data.inputs import read_annotations
from ontoboost.errors import FileError

SMALL_SHARDS = ("--shard-size", 7)


@pytest.fixture(scope="module")
def abstracts(tmp_path_factory, bundled):
    return write_abstracts(tmp_path_factory.mktemp("bulk") / "in")


@pytest.fixture(scope="module")
def many(tmp_path_factory, bundled):
    """Over 4 MB, with what an unbroken run on one core makes of it."""
    home = tmp_path_factory.mktemp("many")
    write_abstracts(home / "in", files=3, each=700, words=6)
    for path in (home / "in").glob("*.jsonl"):
        path.write_text(path.read_text().replace("}\n", ', "pad": "' + "x" * 3200 + '"}\n'))
    assert start(home / "in", "-j", 1, "--shard-size", 25, "-o", f"{home}/whole/").wait() == 3
    return home / "in", contents(home / "whole")


@pytest.mark.parametrize(
    "options", [("--format", "jsonl"), ("--format", "bioc"), ("--summary", "--format", "csv"), ()]
)
def test_any_number_of_jobs_gives_the_same_output(cli, abstracts, monkeypatch, options):
    whole = cli("annotate", abstracts, *options)
    monkeypatch.setattr(job, "CHUNK_CHARACTERS", 2000)
    assert cli("annotate", abstracts, *options, "--jobs", 3) == whole
    assert whole.status == 3 and "document 45 is damaged" in whole.err and "nucleus" in whole.out


def test_large_input_gets_every_core_and_small_input_one(cli, abstracts, monkeypatch):
    started, workers = [], pool._workers
    monkeypatch.setattr(pool, "_workers", lambda job, n: started.append(n) or workers(job, n))
    monkeypatch.setattr(pool, "cores", lambda: 2)
    whole = cli("annotate", abstracts)
    monkeypatch.setattr(job, "CHUNK_CHARACTERS", 1000)
    assert cli("annotate", abstracts, "--jobs", 1) == whole and started == []
    assert cli("annotate", abstracts) == whole and started == [2]


def test_workers_take_a_trained_model_and_corrections(cli, abstracts, model, tmp_path, monkeypatch):
    (tmp_path / "c.tsv").write_text("add\tcilia\tT:vacuole\n")
    options = (abstracts, "--model", model, "--corrections", tmp_path / "c.tsv", "--format", "tsv")
    monkeypatch.setattr(job, "CHUNK_CHARACTERS", 10_000)
    two = cli("annotate", *options, "--jobs", 2)
    assert two == cli("annotate", *options, "--jobs", 1) and "Cilia\tT:vacuole" in two.out


@pytest.mark.parametrize("format", ["jsonl", "tsv", "pubtator", "conll", "parquet"])
def test_shards_hold_what_one_file_does(cli, abstracts, tmp_path, format):
    cli("annotate", abstracts, "-o", tmp_path / f"one.{format}")
    result = cli("annotate", abstracts, "--format", format, *SMALL_SHARDS, "-o", f"{tmp_path}/out/")
    assert result.status == 3 and len(contents(tmp_path / "out")) >= 120 // 7
    documents = list(read_annotations(tmp_path / "out"))
    assert documents == list(read_annotations(tmp_path / f"one.{format}")) and len(documents) == 119


def test_parquet_holds_what_jsonl_does(cli, abstracts, tmp_path):
    for name in ("a.jsonl", "a.parquet"):
        cli("annotate", abstracts, "-o", tmp_path / name)
    assert [*read_annotations(tmp_path / "a.parquet")] == [*read_annotations(tmp_path / "a.jsonl")]
    (tmp_path / "a.parquet").write_text("words")
    assert cli(
        "migrate",
        tmp_path / "a.parquet",
        "--ontology",
        Path(__file__).parent / "stored/0.2.0/toy.obo",
        "-o",
        tmp_path / "b",
    ).refused("not Parquet")


def test_a_large_file_is_joined_from_shards_under_one_header(cli, abstracts, tmp_path, monkeypatch):
    whole = cli("annotate", abstracts, "--format", "csv").out
    monkeypatch.setattr(run, "RESUMABLE_BYTES", 0)
    cli("annotate", abstracts, *SMALL_SHARDS, "-o", tmp_path / "a.csv")
    assert contents(tmp_path) == {"a.csv": whole.encode()} and [*tmp_path.iterdir()] == [
        tmp_path / "a.csv"
    ]


def children(process):
    listed = Path(f"/proc/{process.pid}/task").glob("*/children")
    pids = [int(pid) for path in listed for pid in path.read_text().split()]
    return [pid for pid in pids if b"spawn_main" in Path(f"/proc/{pid}/cmdline").read_bytes()]


def is_running(pid):
    status = Path(f"/proc/{pid}/status")
    return status.exists() and "zombie" not in status.read_text()


needs_proc = pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="it reads /proc")


@needs_proc
@pytest.mark.parametrize("victim", ["parent", "worker"])
def test_a_killed_run_goes_on_to_the_same_shards(many, tmp_path, victim):
    source, whole = many
    command = (source, "--jobs", 2, "--shard-size", 25, "-o", f"{tmp_path}/")
    process = start(*command)
    wait_for(lambda: len(list(tmp_path.glob("0*"))) > 3)
    workers = children(process)
    os.kill(process.pid if victim == "parent" else workers[0], signal.SIGKILL)
    said = process.communicate()[1]
    assert victim == "parent" or ("A worker was killed" in said and "Traceback" not in said)
    wait_for(lambda: not any(map(is_running, workers)), 20)
    done = {path: path.stat().st_mtime_ns for path in sorted(tmp_path.glob("0*"))[:-1]}
    assert len(done) < len(whole) - 1 and all(whole[p.name] == p.read_bytes() for p in done)
    again = start(*command)
    said = again.communicate()[1]
    assert again.returncode == 3 and contents(tmp_path) == whole
    assert "Tagged 2099 documents, and passed over 1" in said and said.count("is damaged") == 1
    assert done == {path: path.stat().st_mtime_ns for path in done}


def test_a_full_disk_loses_nothing(many, tmp_path):
    source, whole = many
    command, output = (source, "-j", 1, "--shard-size", 25, "-o"), tmp_path / "a.jsonl"
    output.write_text("earlier")
    sizes = list(map(len, whole.values()))
    # First the largest shard does not fit, then the joined file, and then nothing.
    for limit in (max(sizes) - 1, max(sizes), 0):
        process = start(
            *command,
            output,
            preexec_fn=lambda n=limit: resource.setrlimit(resource.RLIMIT_FSIZE, (n, n)),
        )
        said = process.communicate()[1]
        assert process.returncode == 1 and "cannot be written" in said and "Traceback" not in said
        assert output.read_text() == "earlier"
    said = start(*command, output).communicate()[1]
    assert "already holds 2,099 documents" in said
    assert output.read_bytes() == b"".join(whole.values()) and [*tmp_path.iterdir()] == [output]


def test_changed_input_and_damaged_shards_are_done_again(cli, abstracts, tmp_path):
    source, out = shutil.copytree(abstracts, tmp_path / "in"), tmp_path / "out"
    cli("annotate", source, *SMALL_SHARDS, "-o", f"{out}/")
    (source / "00.jsonl").write_text('{"id": 1, "text": "A lysosome."}\n')
    (source / "03.jsonl").write_text('{"id": 999, "text": "A cilium."}\n')
    cli("annotate", source, *SMALL_SHARDS, "-o", out)
    shards = sorted(out.glob("0*"))
    shards[1].unlink()
    shards[-2].write_text("")
    cli("annotate", source, *SMALL_SHARDS, "-o", out)
    cli("annotate", source, *SMALL_SHARDS, "-o", f"{tmp_path}/fresh/")
    assert contents(out) == contents(tmp_path / "fresh")
    assert json.loads(max(out.glob("0*")).read_text().splitlines()[-1])["id"] == "999"


def test_a_folder_with_other_work_is_left_alone(cli, abstracts, tmp_path):
    cli("annotate", abstracts, "-o", tmp_path)
    before = contents(tmp_path)
    assert cli("annotate", abstracts, "--min-score", 0.9, "-o", tmp_path).refused("other options")
    assert cli("annotate", abstracts / "00.jsonl", "-o", tmp_path).refused("lacks", "02.jsonl")
    assert contents(tmp_path) == before
    assert cli("annotate", abstracts / "00.jsonl", "-o", abstracts).refused("of their own")


def test_what_shards_cannot_take_is_refused(cli, abstracts, tmp_path):
    assert cli("annotate", abstracts, "--format", "html", "-o", tmp_path).refused("jsonl")
    assert cli("annotate", "-", "-o", tmp_path, stdin=b"A nucleus.").refused("read twice")
    assert cli("annotate", abstracts, "--ray", "auto").refused("need -o")
    assert not any(tmp_path.iterdir())


def test_a_long_run_says_how_far_it_is(monkeypatch, caplog):
    monkeypatch.setattr(tally, "LOG_SECONDS", 0)
    with caplog.at_level(logging.INFO, "ontoboost"):
        tally.Tally(4).add(1200, (), 1)
    assert "Tagged 1,200 documents, in 1 of 4 files" in caplog.text


def test_other_files_among_the_shards_stay(cli, abstracts, tmp_path):
    cli("annotate", abstracts, "-o", tmp_path)
    theirs = ["29768149.txt", "20270101.md", ".20270101.bak", "000000-0000.csv"]
    for name in theirs:
        (tmp_path / name).write_text("A nucleus.")
    assert cli("annotate", abstracts, tmp_path / theirs[0], "-o", tmp_path).status == 3
    assert all((tmp_path / name).read_text() == "A nucleus." for name in theirs)
    shard = tmp_path / "000000-0000.jsonl"
    assert cli("annotate", abstracts, shard, "-o", tmp_path).refused("would be lost")


def test_a_second_run_in_a_folder_is_refused(cli, abstracts, tmp_path):
    (tmp_path / ".ontoboost").mkdir()
    with FileLock(tmp_path / ".ontoboost/lock"):
        assert cli("annotate", abstracts, "-o", tmp_path).refused("another run")
    assert cli("annotate", abstracts, "-o", tmp_path).status == 3


def test_a_file_that_was_withheld_is_tried_again(cli, abstracts, tmp_path, monkeypatch):
    def refusing(path, *given, **options):
        if path.name == "02.jsonl":
            raise PermissionError(13, "Permission denied")
        return opening(path, *given, **options)

    opening, out = Path.open, tmp_path / "out"
    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", refusing)
        assert "Permission denied" in cli("annotate", abstracts, *SMALL_SHARDS, "-o", f"{out}/").err
    assert len(list(read_annotations(out))) == 79
    assert "Permission denied" not in cli("annotate", abstracts, *SMALL_SHARDS, "-o", out).err
    assert len(list(read_annotations(out))) == 119


def test_a_part_of_the_shards_is_not_read_as_the_whole(cli, abstracts, tmp_path):
    cli("annotate", abstracts, *SMALL_SHARDS, "-o", tmp_path)
    min(tmp_path.glob("0*")).unlink()
    with pytest.raises(FileError, match="lost its shard 000000-0000"):
        list(read_annotations(tmp_path))
    (tmp_path / ".ontoboost/shards.json").unlink()
    with pytest.raises(FileError, match="unfinished"):
        list(read_annotations(tmp_path))


def test_undecodable_rows_and_nothing_readable(cli, bundled, tmp_path):
    (tmp_path / "a.csv").write_bytes(b"id,text\nM\xfcller,nucl\xe9us\nb,nucleus\n")
    result = cli("annotate", tmp_path / "a.csv", "-o", f"{tmp_path}/out/")
    assert result.status == 3 and "not UTF-8" in result.err
    (tmp_path / "b.xml").write_text("words")
    assert cli("annotate", tmp_path / "b.xml", "-o", f"{tmp_path}/none/").refused("is not PubMed")
    assert not (tmp_path / "none").exists()


def test_earlier_results_are_not_tagged_again(cli, bundled, tmp_path):
    (tmp_path / "a.txt").write_text("A nucleus.")
    for name in ("r.xml", "r.json", "shards/"):
        format = ("--format", "pubtator") if name == "shards/" else ()
        cli("annotate", tmp_path, *format, "-o", f"{tmp_path}/{name}")
    assert len(cli("annotate", tmp_path, "--format", "jsonl").out.splitlines()) == 1


def test_what_precedes_the_cut_in_an_archive_is_tagged(cli, bundled, tmp_path):
    source = write_abstracts(tmp_path / "in", files=2, each=400) / "01.xml.gz"
    source.write_bytes(source.read_bytes()[:-100])
    result = cli("annotate", source, "--format", "jsonl")
    assert "damaged archive" in result.err and len(result.out.splitlines()) > 390


def test_evaluate_reads_one_parquet_file(cli, abstracts, tmp_path):
    for name in ("a.jsonl", "a.parquet"):
        cli("annotate", abstracts, "-o", tmp_path / name)
    found = [read_predictions(tmp_path / name).mentions for name in ("a.jsonl", "a.parquet")]
    assert found[0] == found[1] and len(found[0]) == 119
