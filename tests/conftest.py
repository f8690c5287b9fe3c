import io
import logging
import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
import toy
from hypothesis import settings

import ontoboost.models.fitting  # it configures TensorFlow, so it comes first
from ontoboost import read_obo
from ontoboost.cli import main
from ontoboost.models.config import read_config
from ontoboost.prepare import prepare
from ontoboost.train import train

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ONTOBOOST_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def data():
    if not os.environ.get("ONTOBOOST_DATA"):
        pytest.skip("ONTOBOOST_DATA is not set")
    return Path(os.environ["ONTOBOOST_DATA"])


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("toy")


@pytest.fixture(scope="session")
def obo(home):
    return toy.write(home / "toy.obo", toy.ONTOLOGY)


@pytest.fixture(scope="session")
def ontology(obo):
    return read_obo(obo)


@pytest.fixture(scope="session")
def craft(home):
    return toy.make_craft(home / "craft")


@pytest.fixture
def own_craft(craft, tmp_path):
    """A copy that a test may damage."""
    return shutil.copytree(craft, tmp_path / "craft")


@pytest.fixture(scope="session")
def dataset(home, craft):
    prepare(craft, home / "dataset", ["PARTS", "PROCESSES"], pipeline="builtin")
    return home / "dataset"


@pytest.fixture(scope="session")
def small_config(home):
    return toy.write(home / "small.toml", toy.SMALL_CONFIG)


@pytest.fixture(scope="session")
def model(home, dataset, small_config):
    train(dataset, home / "model", "a1", read_config("a1", small_config))
    return home / "model"


@pytest.fixture(scope="session")
def bundled(own_cache):
    return ontoboost.load()


@dataclass
class Run:
    status: int
    out: str
    err: str

    def refused(self, *words):
        """One message, which holds all these words."""
        errors = [line for line in self.err.splitlines() if line.startswith("Error: ")]
        assert self.status == 1 and len(errors) == 1, self.err
        assert [word for word in map(str, words) if word not in errors[0]] == [], errors[0]
        return True


@pytest.fixture
def cli(monkeypatch, capfd):
    log = logging.getLogger("ontoboost")

    def run(*arguments, stdin=b""):
        with monkeypatch.context() as patch, pytest.raises(SystemExit) as stopped:
            patch.setattr(sys, "argv", ["ontoboost", *map(str, arguments)])
            patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
            patch.setattr(log, "handlers", [])
            patch.setattr(log, "propagate", True)
            main()
        return Run(stopped.value.code, *capfd.readouterr())

    return run
