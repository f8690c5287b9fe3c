"""A suite's results as a regression check."""

from collections.abc import Iterator, Mapping, Sequence

from ontoboost.errors import FileError, OntoboostError, some
from ontoboost.suites.scoring import Results
from ontoboost.suites.suite import Suite, fingerprint

OVERALL = "overall"


def read_floors(given: Sequence[str], suite: Suite) -> dict[str, float]:
    """From `NAME=SCORE`, for a category or a kind, or a bare score for the whole suite. The name
    `each` stands for every category."""
    categories = list(dict.fromkeys(entry.category for entry in suite))
    kinds = list(dict.fromkeys(entry.kind for entry in suite))
    names = {name.casefold(): [name] for name in (OVERALL, *kinds, *categories)}
    names["each"] = categories
    floors: dict[str, float] = {}
    for text in given:
        name, _, number = text.rpartition("=")
        if (key := name.strip().casefold() or OVERALL) not in names:
            choices = ", ".join([OVERALL, "each", *kinds, *categories])
            raise OntoboostError(
                f"--fail-under: the suite has no '{name}'. Choose from: {choices}."
            )
        try:
            floor = float(number)
        except ValueError:
            floor = -1
        if not 0 <= floor <= 1:
            raise OntoboostError(f"--fail-under takes a score from 0 to 1, not '{number}'.")
        floors |= dict.fromkeys(names[key], floor)
    return floors


def under_floors(results: Results, floors: Mapping[str, float]) -> Iterator[str]:
    for system, scores in results.systems.items():
        tallies = {**scores.categories, **{str(k): t for k, t in scores.kinds.items()}}
        for name, floor in floors.items():
            if (score := tallies.get(name, scores.overall).score) < floor:
                yield f"{system}: {name} scores {score:.3f}, under {floor:g}."


def check_baseline(earlier: Results, suite: Suite, systems: Sequence[str], source: object) -> None:
    if earlier.suite != fingerprint(suite):
        raise FileError(source, "is from another suite. Run both on one file.")
    absent = [name for name in systems if name not in earlier.systems]
    if absent and len(earlier.systems) != 1:
        raise FileError(source, f"has no system '{absent[0]}', only: {', '.join(earlier.systems)}.")


def regressions(results: Results, earlier: Results, tolerance: float) -> Iterator[str]:
    """Each system against its namesake, or against the only one that the earlier run has."""
    for system, scores in results.systems.items():
        then = earlier.systems.get(system) or next(iter(earlier.systems.values()))
        failed = {failure.entry.id for failure in then.failures}
        for name, now in scores.categories.items():
            if now.score < (before := then.categories[name].score) - tolerance - 1e-9:
                entries = (failure.entry for failure in scores.failures)
                new = [repr(e.text) for e in entries if e.category == name and e.id not in failed]
                cause = f"Newly failing: {some(new)}" if new else "It has more wrong mentions."
                yield f"{system}: {name} fell from {before:.3f} to {now.score:.3f}. {cause}"
