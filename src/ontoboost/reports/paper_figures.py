"""Figures 3 to 5 of Devkota et al.: where a tagger errs, by its probability and its entropy."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ontoboost.columns.keys import Array, Flags
from ontoboost.files import atomic_file

# Okabe and Ito's colours, which stay apart for colour-blind readers.
_BLUE, _RED, _PURPLE, _GREY = "#0072B2", "#D55E00", "#CC79A7", "#555555"


@dataclass(frozen=True)
class Verdicts:
    """For each token: whether its tag names a concept, and its similarity to the gold tag."""

    named: Flags
    similarity: Array


@dataclass(frozen=True)
class Points:
    """By token: the top probability, the top five's entropy, and whether gold is a concept."""

    probability: Array
    entropy: Array
    true: Flags
    base: Verdicts
    boosted: Mapping[str, Verdicts]

    def draw(self, axes: Axes, rows: Flags, label: str, colour: str, size: Array | int = 9) -> None:
        label = f"{label} ({rows.sum():,})"
        marker = "x" if colour in (_RED, _GREY) else "o"
        x, y = self.probability[rows], self.entropy[rows]
        axes.scatter(x, y, size, colour, marker=marker, alpha=0.55, linewidths=0.8, label=label)


def write_spread(points: Points, title: str, path: Path) -> None:
    """Figure 3: right and wrong predictions, less those that are rightly `O`."""
    figure, (axes,) = _panels(points, 1)
    right = points.base.similarity == 1
    points.draw(axes, right, "Right", _BLUE)
    points.draw(axes, (points.true | points.base.named) & ~right, "Wrong", _RED)
    axes.set_title(title)
    _save(figure, path)


def write_corrections(points: Points, title: str, path: Path) -> None:
    """Figures 4 and 5: the wrong predictions, and what each protocol made of those that were O."""
    figure, (first, *others) = _panels(points, 1 + len(points.boosted))
    true, base = points.true, points.base
    points.draw(first, true & ~base.named, "O for a concept", _RED)
    points.draw(first, true & base.named & (base.similarity < 1), "Another concept", _PURPLE)
    points.draw(first, ~true & base.named, "A concept for O", _GREY)
    first.set_title(f"{title}: wrong predictions")
    for axes, (name, after) in zip(others, points.boosted.items(), strict=True):
        raised = ~base.named & after.named
        partial = raised & true & (after.similarity < 1)
        points.draw(axes, raised & (after.similarity == 1), "Exact", _BLUE)
        sizes = 3 + 45 * after.similarity[partial]
        points.draw(axes, partial, "Other concept, sized by similarity", _PURPLE, sizes)
        points.draw(axes, raised & ~true, "New false positive", _GREY)
        axes.set_title(f"O boosted to a concept: {name}")
    _save(figure, path)


def _panels(points: Points, count: int) -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(4.4 * count, 4), layout="constrained")
    panels = list(figure.subplots(1, count, sharey=True, squeeze=False)[0])
    for axes in panels:
        axes.set(xlim=(-0.02, 1.02), ylim=(-0.05, max(points.entropy.max(), 0.1) * 1.3))
        axes.set_xlabel("Probability of the top prediction")
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].set_ylabel("Entropy of the top 5 predictions (bits)")
    return figure, panels


def _save(figure: Figure, path: Path) -> None:
    for axes in figure.axes:
        axes.legend(loc="upper right", frameon=False, fontsize=9)
    with atomic_file(path) as stream:
        figure.savefig(stream, format="png", dpi=100, metadata={"Software": None})
