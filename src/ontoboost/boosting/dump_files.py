"""Reading and writing a dump in any of its forms."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ontoboost.boosting.dense import DenseDump
from ontoboost.boosting.dump import Dump
from ontoboost.boosting.dump_jsonl import read_jsonl_dump, write_jsonl_dumps
from ontoboost.boosting.dump_npz import read_npz_dump, write_npz_dump
from ontoboost.boosting.stacks import file_parts, is_npy, npy_files
from ontoboost.boosting.tag_lists import read_tag_list
from ontoboost.data.token_files import read_token_file
from ontoboost.errors import FileError
from ontoboost.files import read_text, reading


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


def is_jsonl(output: Path) -> bool:
    return output.suffix.lower() in (".jsonl", ".json", ".ndjson")


def write_dump(dump: Dump, path: Path) -> None:
    """A name that ends as JSON does gets that form, and any other the compact one."""
    if is_jsonl(path):
        write_jsonl_dumps([dump], path)
    else:
        write_npz_dump(dump, path)


@dataclass(frozen=True)
class DumpFiles:
    """One dump file, or the parts of a dense dump with the files that go beside them."""

    paths: Sequence[Path]
    tags: Path | None = None
    tokens: Path | None = None
    lengths: Sequence[Path] = ()
    gold: Sequence[Path] = ()

    @property
    def name(self) -> Path:
        return self.paths[0]

    def files(self) -> list[Path | None]:
        return [*npy_files([*self.paths, *self.lengths, *self.gold]), self.tags, self.tokens]

    def dense(self) -> DenseDump | None:
        """None for a dump in another form."""
        if not is_npy(self.name):
            if self.name.exists() and len(self.files()) - self.files().count(None) > 1:
                cause = "is no .npy array, so it comes alone: without parts, --tags or --tokens."
                raise FileError(self.name, cause)
            return None
        if not self.tags:
            raise FileError(self.name, "is a dense dump. Name its columns with --tags FILE.")
        beside = {path.resolve() for path in npy_files([*self.lengths, *self.gold])}
        own = [path for path in npy_files(self.paths) if path.resolve() not in beside]
        return DenseDump(
            file_parts(own or self.paths),
            read_tag_list(self.tags),
            read_token_file(self.tokens) if self.tokens else None,
            file_parts(self.lengths),
            file_parts(self.gold),
            pieces='"id2label"' in read_text(self.tags),
        )
