"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

Output = Annotated[Path, Option("--output", "-o", help="Where to write.", show_default=False)]
Ontologies = Annotated[
    list[Path] | None,
    Option(
        metavar="FILE",
        help="OBO, OBO Graphs JSON, OWL or a table of terms. Repeat it to merge several.",
    ),
]
NeededOntologies = Annotated[
    list[Path],
    Option(
        metavar="FILE",
        help="OBO, OBO Graphs JSON, OWL or a table of terms. Repeat it to merge several.",
    ),
]
Sets = Annotated[
    list[str] | None,
    Option(metavar="NAMES", help="Annotation sets, such as GO_BP,GO_CC,GO_MF."),
]
Pipeline = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="A spaCy pipeline's name or folder, blank:en, or builtin (no spaCy). "
        "Default: en_core_web_sm where it is installed.",
    ),
]
MovedPipeline = Annotated[
    str | None,
    Option(metavar="PATH", help="Where the model's spaCy pipeline is, if it has moved."),
]
Moved = Annotated[
    list[Path] | None,
    Option(
        metavar="PATH",
        help="Where the model's word encoder or a lexicon is, if it has moved. Repeat it for each.",
    ),
]
Counts = Annotated[
    Path | None,
    Option(metavar="TSV", help="A tag, a tab and its count among training tokens, on each line."),
]


def split_commas(values: list[str] | None) -> list[str]:
    return [name for value in values or () for name in value.replace(",", " ").split()]
