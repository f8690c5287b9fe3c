"""The list of its shards that a finished run leaves in their folder."""

from pathlib import Path

from ontoboost.errors import FileError
from ontoboost.files import read_text
from ontoboost.formats.manifest import Manifest

STATE = ".ontoboost"
PLAN, LIST = f"{STATE}/job.json", f"{STATE}/shards.json"


class ShardList(Manifest):
    remedy = "Run the same 'ontoboost annotate' again, or name the shards one by one."

    format: str = "ontoboost-shard-list"
    version: int = 1
    names: list[str]


def holds_shards(folder: Path) -> bool:
    return (folder / PLAN).is_file()


def finished_shards(folder: Path) -> list[Path]:
    """In the order of the input. A part of them is never taken for the whole."""
    if not (path := folder / LIST).is_file():
        raise FileError(folder, f"holds the shards of an unfinished run. {ShardList.remedy}")
    shards = [folder / Path(name).name for name in ShardList.parse(read_text(path), path).names]
    if lost := next((shard for shard in shards if not shard.is_file()), None):
        raise FileError(folder, f"has lost its shard {lost.name}. {ShardList.remedy}")
    return shards
