"""Sentences, tokens and POS from spaCy."""

import re
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from ontoboost.data.builtin_pipeline import BLANK_LINE
from ontoboost.data.sentence import PipelineInfo, Sentence
from ontoboost.document import Span
from ontoboost.errors import OntoboostError, require
from ontoboost.files import hash_files

BLANK = re.compile(r"blank:([a-z]{2,3})")
# spaCy's parser needs about 1 GB for 100,000 characters.
_MAX_PIECE = 20_000
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_UNUSED_COMPONENTS = ["ner", "lemmatizer"]


class SpacyPipeline:
    """A trained pipeline by package name or path, or `blank:LANG` for spaCy's rules alone.

    A package is found without importing it, and only its data folder is loaded. A name in a
    saved model therefore runs no code.
    """

    def __init__(self, name: str, expected: PipelineInfo | None = None) -> None:
        require("spacy", f"The pipeline '{name}'", "spacy")
        import spacy

        language = BLANK.fullmatch(name)
        folder = None if language else find_pipeline(name)
        if not language and not folder:
            raise OntoboostError(
                f"The spaCy pipeline '{name}' was not found. Install it (for spaCy's own: "
                f"python -m spacy download NAME), or give its folder with --pipeline."
            )
        sha256 = _hash_folder(folder) if folder else ""
        if expected and sha256 != expected.sha256:
            raise OntoboostError(
                f"The spaCy pipeline '{name}' is not the one that the model was trained with "
                f"({expected.name} {expected.version}, SHA-256 {expected.sha256[:12]}; found "
                f"{sha256[:12] or 'no files'}). Install that version, or give it with --pipeline."
            )
        try:
            self._nlp = spacy.load(folder or name, exclude=_UNUSED_COMPONENTS)
        except (OSError, ValueError, ImportError) as error:
            raise OntoboostError(f"The spaCy pipeline '{name}' does not load: {error}") from None
        if not {"parser", "senter", "sentencizer"} & set(self._nlp.pipe_names):
            self._nlp.add_pipe("sentencizer")
        self.info = PipelineInfo(
            name=str(Path(name).resolve()) if folder == Path(name) else name,
            version=self._nlp.meta["version"] if folder else spacy.about.__version__,
            sha256=sha256,
            has_pos=self._nlp("The cells divide.").has_annotation("POS"),
        )

    def sentences(self, text: str, document: str = "") -> Iterator[Sentence]:
        text = _SURROGATE.sub("\ufffd", text)  # spaCy cannot hash half a character
        pieces = ((text[start:end], start) for start, end in _pieces(text))
        for piece, offset in self._nlp.pipe(pieces, as_tuples=True, batch_size=32):
            for sentence in piece.sents:
                if tokens := [token for token in sentence if not token.is_space]:
                    yield Sentence(
                        document,
                        words=tuple(token.text for token in tokens),
                        spans=tuple((offset + t.idx, offset + t.idx + len(t)) for t in tokens),
                        pos=tuple(t.pos_ or "X" for t in tokens) if self.info.has_pos else (),
                    )


def find_pipeline(name: str) -> Path | None:
    """The data folder of a pipeline that is an installed package or a path."""
    spec = find_spec(name) if name.isidentifier() else None
    packages = [Path(folder) for folder in (spec and spec.submodule_search_locations) or []]
    configs = [path for package in packages for path in sorted(package.glob("*/config.cfg"))]
    configs += [Path(name) / "config.cfg", *sorted(Path(name).glob("*/config.cfg"))]
    return next((path.parent for path in configs if path.is_file()), None)


def _hash_folder(folder: Path) -> str:
    names = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*"))
    paths = (folder / name for name in names)
    return hash_files(path for path in paths if path.is_file() and not path.name.startswith("."))


def _pieces(text: str) -> Iterator[Span]:
    """Paragraphs. One that is too long for spaCy is cut after a full stop, else at a space."""
    start = 0
    for end in [*(gap.end() for gap in BLANK_LINE.finditer(text)), len(text)]:
        while end - start > _MAX_PIECE:
            limit = start + _MAX_PIECE
            stops = (text.rfind(mark, start, limit) + 1 for mark in (". ", "\n", " "))
            cut = next((stop for stop in stops if stop > start + _MAX_PIECE // 2), limit)
            yield start, cut
            start = cut
        yield start, end
        start = end
