"""Reading and writing a dump in either of its forms."""

from pathlib import Path

from ontoboost.boosting.dump import Dump
from ontoboost.boosting.dump_jsonl import read_jsonl_dump, write_jsonl_dump
from ontoboost.boosting.dump_npz import read_npz_dump, write_npz_dump
from ontoboost.errors import FileError
from ontoboost.files import reading


def is_compact(path: Path) -> bool:
    """Whether an existing file starts as a compact dump does, whatever its name."""
    if path.is_fifo() or path.is_char_device():
        raise FileError(
            path, "is a pipe or a device, and is read more than once. Save it as a file."
        )
    with reading(path), path.open("rb") as stream:
        return stream.read(2) == b"PK"


def read_dump(path: Path) -> Dump:
    return read_npz_dump(path) if is_compact(path) else read_jsonl_dump(path)


def write_dump(dump: Dump, path: Path) -> None:
    """A name that ends as JSON does gets that form, and any other the compact one."""
    (write_jsonl_dump if path.suffix.lower() in (".jsonl", ".json", ".ndjson") else write_npz_dump)(
        dump, path
    )
