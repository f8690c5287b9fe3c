"""Boosted tags as an array of the dense dump's own shape."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from ontoboost.boosting.dense import DenseDump, Placed
from ontoboost.boosting.dump import Dump
from ontoboost.files import atomic_file

PADDING = -1

Boosted = Iterable[tuple[Dump, list[Placed]]]


def tags_path(output: Path) -> Path:
    return output.with_name(f"{output.stem}.tags.txt")


def by_sentence(boosted: Boosted) -> Iterator[tuple[Placed, list[str]]]:
    for dump, placed in boosted:
        first, tags = 0, dump.predicted
        for item in placed:
            yield item, tags[first : (first := first + len(item.cells))]


def write_tag_array(source: DenseDump, boosted: Boosted, output: Path) -> None:
    """Places in the tag list, or `PADDING`. The list goes beside it, with any new tags last."""
    tags = list(source.tags)
    places = {tag: place for place, tag in enumerate(tags)}
    width, written = int(np.prod(source.shape[1:])), 0
    with atomic_file(output) as stream, atomic_file(tags_path(output)) as listing:

        def pad_to(cell: int) -> None:
            for start in range(written, cell, 2**20):
                stream.write(np.full(min(cell - start, 2**20), PADDING, "<i4").data)

        header = {"descr": "<i4", "fortran_order": False, "shape": source.shape}
        np.lib.format.write_array_header_1_0(stream, header)
        for item, chosen in by_sentence(boosted):
            for tag in sorted(set(chosen) - places.keys()):
                places[tag] = len(tags)
                tags.append(tag)
            row = np.full(item.cells[-1] + 1, PADDING, "<i4")
            row[item.cells] = [places[tag] for tag in chosen]
            pad_to(item.row * width)
            stream.write(row.data)
            written = item.row * width + len(row)
        pad_to(source.shape[0] * width)
        listing.write("".join(f"{tag}\n" for tag in tags).encode())
