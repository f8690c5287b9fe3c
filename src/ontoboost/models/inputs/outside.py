"""The outside files that a config names: finding them, checking their hashes, and reading them."""

import glob
import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ontoboost.errors import FileError
from ontoboost.files import cache_folder, hash_files
from ontoboost.models.config import Config, EncoderChoice
from ontoboost.models.inputs.bert import Bert
from ontoboost.models.inputs.bert_files import (
    bert_files,
    download_from_hub,
    hub_folders,
    is_hub_name,
)
from ontoboost.models.inputs.elmo import Elmo, elmo_files
from ontoboost.models.inputs.encoder import WordEncoder, Words
from ontoboost.models.inputs.lexicons import PhraseTable, flag_tokens
from ontoboost.models.inputs.static import StaticVectors
from ontoboost.models.inputs.store import Halves, encode_halves, stored_vectors

# Part of the name of all that is cached here. It rises when that would be computed otherwise.
_CACHE_VERSION = 1


class OutsideInputs:
    """`sha256` has a hash for each source in the config.

    A saved model gives those as `expected`. Each source is then looked for where it was, and in
    or at the paths `moved`, and nothing is downloaded. With `keep`, vectors are cached on disk.
    """

    def __init__(
        self,
        config: Config,
        expected: Mapping[str, str] | None = None,
        moved: Sequence[Path] = (),
        *,
        keep: bool = False,
    ) -> None:
        self.sha256: dict[str, str] = {}
        self._expected, self._moved = expected, moved
        self._encoder = self._open_encoder(config.encoder)
        self._store = self._cached("vectors", config.encoder.source) if keep else None
        self._tables = []
        for kind, source in config.lexicons.sources():
            sources = [source, config.lexicons.mrsty] if kind == "mrconso" else [source]
            path, *types = (self._find(name, _one_file)[0] for name in sources if name)
            kept = self._cached(f"lexicon-{kind}", *sources)
            self._tables.append(PhraseTable(kind, path, next(iter(types), None), kept))

    @property
    def vector_shape(self) -> tuple[int, int] | None:
        return self._encoder.shape if self._encoder else None

    def vectors(self, sentences: Sequence[Words]) -> list[Halves] | None:
        if self._encoder and self._store:
            return stored_vectors(self._encoder, sentences, self._store)
        return encode_halves(self._encoder, sentences) if self._encoder else None

    def flags(self, sentences: Sequence[Words]) -> NDArray[np.uint8] | None:
        return flag_tokens(self._tables, sentences) if self._tables else None

    def _open_encoder(self, choice: EncoderChoice) -> WordEncoder | None:
        source = choice.source
        if choice.kind == "elmo":
            return Elmo(*self._find(source, elmo_files))
        if choice.kind == "static":
            (path,) = self._find(source, _one_file)
            return StaticVectors(path, self._cached("static", source))
        if choice.kind == "bert":
            return Bert(*self._find(source, bert_files, on_hub=is_hub_name(source)))
        return None

    def _find(
        self, source: str, files_of: Callable[[Path], list[Path]], *, on_hub: bool = False
    ) -> list[Path]:
        places = hub_folders(source) if on_hub else [Path(source)]
        if self._expected is None:
            place = places[0] if places else download_from_hub(source)
            if not place.exists():
                fetch = ", or run: ontoboost download elmo" if files_of is elmo_files else "."
                raise FileError(place, f"does not exist. Check the path in the config{fetch}")
            files = files_of(place)
            self.sha256[source] = hash_files(files)
            return files
        wanted, other = self._expected.get(source, ""), False
        for place in (*self._elsewhere(source), *places):
            with suppress(FileError):
                if hash_files(files := files_of(place)) == wanted:
                    self.sha256[source] = wanted
                    return files
                other |= place in places or place.name == Path(source).name
        cause = "has changed since" if other else "is missing, and was read when"
        fetch = f"Run 'hf download {source}', or give" if on_hub else "Give"
        raise FileError(
            source,
            f"{cause} the model was trained (SHA-256 {wanted[:12]}). {fetch} the place of that "
            "version with --moved.",
        )

    def _elsewhere(self, source: str) -> Iterator[Path]:
        for path in self._moved:
            yield path
            yield from path.rglob(glob.escape(Path(source).name))

    def _cached(self, kind: str, *sources: str) -> Path:
        hashes = [self.sha256.get(source) for source in sources]
        name = hashlib.sha256(repr((_CACHE_VERSION, hashes)).encode()).hexdigest()[:32]
        return cache_folder() / f"{kind}-{name}"


def _one_file(path: Path) -> list[Path]:
    if not path.is_file():
        raise FileError(path, "is not a file. Check the path in the config.")
    return [path]
