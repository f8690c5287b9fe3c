"""From a source and a definition to a suite."""

import logging
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ontoboost.errors import OntoboostError
from ontoboost.ontology import Term
from ontoboost.suites.case import Kind
from ontoboost.suites.contexts import CORPUS, FRAMES, Frame, opening
from ontoboost.suites.definition import MAX_ENTRIES, Request
from ontoboost.suites.profiles import Filter, Source
from ontoboost.suites.sampling import Drawn, Reservoir, fill
from ontoboost.suites.suite import Entry

_IDLE = b" -_/,()"

log = logging.getLogger(__name__)


def generate(
    source: Source,
    requests: Sequence[Request],
    chosen: Filter,
    seed: int,
    frames: Sequence[Frame] = (),
) -> list[Entry]:
    """The source is read twice: to sample, and to see which concepts have the sampled texts."""
    if not frames and any(CORPUS in request.contexts for request in requests):
        raise OntoboostError("The context 'corpus' needs sentences. Give --corpus and --sets.")
    # Some that are drawn will turn out to be another concept's name.
    reservoirs = [
        Reservoir(r.case, r.entries if r.case.kind == "term" else 3 * r.entries + 20, seed)
        for r in requests
    ]
    if not fill(reservoirs, source.profiles(), chosen, chosen.chooser(source.ontology)):
        raise OntoboostError("No term is left of the source. Check the ids, branches and scopes.")
    groups = [(r, res.categories()) for r, res in zip(requests, reservoirs, strict=True)]
    drawn = (d for _, categories in groups for own in categories.values() for d in own)
    owners = _owners(
        {_key(text) for d in drawn for text in (d.wording.text, d.name)}, source.profiles()
    )

    entries: list[Entry] = []
    short, seen = [], set()
    for request, categories in groups:
        for category, candidates in categories.items():
            fit = [d for d in candidates if _fits(d, request.case.kind, owners)][: request.entries]
            if len(fit) < request.entries < MAX_ENTRIES:
                short.append(f"{category} ({len(fit)} of {request.entries})")
            for item in fit:
                for entry in _entries(item, category, request, owners, frames):
                    if (key := (category, entry.text)) not in seen:
                        seen.add(key)
                        entries.append(entry.model_copy(update={"id": str(len(entries) + 1)}))
    if short:
        log.warning("Too few terms, so these have what there is: %s.", ", ".join(short))
    if not entries:
        raise OntoboostError("No term of the source fits any of the test cases.")
    return entries


def _key(text: str) -> bytes:
    """Names that differ in case, spaces or punctuation alone are one name."""
    return text.lower().encode(errors="replace").translate(None, _IDLE)


def _owners(keys: set[bytes], profiles: Iterable[Term]) -> dict[bytes, set[str]]:
    """Under any name, of any scope, and whatever the filter."""
    owners = defaultdict(set)
    for term in profiles:
        for text in (term.label, *(synonym.text for synonym in term.synonyms)):
            if (key := _key(text)) in keys:
                owners[key].add(term.id)
    return dict(owners)


def _fits(drawn: Drawn, kind: Kind, owners: dict[bytes, set[str]]) -> bool:
    """Neither a variant nor its original is another concept's name. A negative is not its own."""
    named = owners.get(_key(drawn.wording.text), set())
    if kind == "variant":
        # An abbreviation that the text defines is free to be another concept's name elsewhere.
        original = owners.get(_key(drawn.name), set())
        return (original if drawn.wording.lead else original | named) <= {drawn.term.id}
    return kind == "term" or drawn.term.id not in named


def _entries(
    drawn: Drawn,
    category: str,
    request: Request,
    owners: dict[bytes, set[str]],
    frames: Sequence[Frame],
) -> Iterator[Entry]:
    wording, term, kind = drawn.wording, drawn.term, request.case.kind
    for context in request.contexts:
        before, after = (
            random.Random(drawn.rank).choice(frames) if context == CORPUS else FRAMES[context]
        )
        before = f"{wording.lead} {before}" if wording.lead else before
        text = opening(wording.text) if context == "start" else wording.text
        spans = wording.spans or ((0, len(text)),)
        sharing = owners.get(_key(text), set()) - {term.id} if kind == "term" else set()
        yield Entry(
            id="0",
            category=category,
            kind=kind,
            context=context,
            text=before + text + after,
            spans=[(len(before) + start, len(before) + end) for start, end in spans],
            concept=term.id,
            label=term.label,
            name=drawn.name,
            accepted=sorted(sharing),
            others=list(wording.others),
        )
