"""Learning from annotation sets: a head for one, or the neutral scorer from several."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from ontoboost.document import Mention
from ontoboost.models.fitting.scorers import fit_scorer
from ontoboost.models.grounded.catalogue import Catalogue
from ontoboost.models.grounded.config import GroundedConfig, Sources
from ontoboost.models.grounded.examples import Examples, make_examples
from ontoboost.models.grounded.lessons import (
    Lesson,
    excerpts,
    make_lessons,
    remember,
    skips_articles,
)
from ontoboost.models.grounded.model import Head, Memory
from ontoboost.models.grounded.names import Name

# A family with a smaller share of a set's mentions holds strays, such as a term that has moved.
_STRAYS = 0.01


@dataclass(frozen=True)
class Syllabus:
    """The training text of one annotation set. `unit_starts` is as in `make_lessons`."""

    catalogue: Catalogue
    texts: Mapping[str, str]
    mentions: Mapping[str, Sequence[Mention]]
    unused: Sequence[str] = ()
    unit_starts: Mapping[str, Sequence[int]] = field(default_factory=dict)

    def lessons(self, sources: Sources) -> list[Lesson]:
        """With live ids. A mention of any other concept cannot be learned."""
        resolve = self.catalogue.ontology.resolve
        live = {
            document: [replace(m, id=id) for m in self.mentions[document] if (id := resolve(m.id))]
            for document in self.texts
        }
        return make_lessons(self.texts, live, self.unit_starts, abbreviations=sources.abbreviations)


def fit_head(syllabus: Syllabus, config: GroundedConfig) -> Head:
    catalogue = syllabus.catalogue
    lessons = syllabus.lessons(config.candidates)
    remembered = remember(lessons, catalogue.numbers)
    examples = examples_of(syllabus, lessons, config, remembered)
    mentions = defaultdict(list)
    for name in remembered:
        mentions[catalogue.concepts.ids[name.concept]].append(name.text)
    judged, unused = scope_of(syllabus)
    memory = Memory(
        judged=sorted(judged),
        unused=sorted(unused),
        mentions=mentions,
        skips_articles=skips_articles(lessons),
    )
    scorer = fit_scorer(examples, config.training)
    return Head(memory, examples.tallies, scorer)


def neutral_examples(syllabus: Syllabus) -> Examples:
    """The candidates that the ontology alone gives, with nothing remembered."""
    return examples_of(syllabus, syllabus.lessons(Sources()), GroundedConfig(), [])


def scope_of(syllabus: Syllabus) -> tuple[set[str], set[str]]:
    """The concepts that the set's annotators had before them, and those that they never use."""
    catalogue, resolve = syllabus.catalogue, syllabus.catalogue.ontology.resolve
    used = [id for name in syllabus.texts for m in syllabus.mentions[name] if (id := resolve(m.id))]
    families = Counter(map(catalogue.family, used))
    judged = set(used).union(
        *(catalogue.families[family] for family, n in families.items() if n >= _STRAYS * len(used))
    )
    judged = catalogue.with_descendants(judged)
    return judged, judged.intersection(syllabus.unused)


def examples_of(
    syllabus: Syllabus, lessons: list[Lesson], config: GroundedConfig, remembered: list[Name]
) -> Examples:
    catalogue = syllabus.catalogue
    judged, unused = scope_of(syllabus)
    index = catalogue.index(catalogue.listing(judged, remembered))
    reported = catalogue.flags(judged - unused)
    lessons = [*lessons, *excerpts(lessons, config.training.seed)]
    return make_examples(
        lessons, catalogue, index, reported, config.candidates, tally=bool(remembered)
    )
