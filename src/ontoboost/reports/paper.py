"""The report of a reproduction, in Markdown and as one HTML page."""

import base64
import re
from pathlib import Path

from markdown_it import MarkdownIt

from ontoboost.files import atomic_file
from ontoboost.reports.pages import templates
from ontoboost.reports.paper_numbers import Numbers

# Devkota et al. 2023, Tables 1 and 2. Corrected and spoiled predictions are from its text.
PUBLISHED = {
    "a1": {
        "base": (0.84, 0.83),
        "boosted": (0.90, 0.85),
        "changes": (5439, 4972, 4411, 0, 534, 197, 0.53, 201, 6, None),
    },
    "a2": {
        "base": (0.85, 0.81),
        "boosted": (0.90, 0.81),
        "changes": (5495, 5197, 4587, 0, 366, 152, 0.60, 174, 113, None),
    },
}
# The files of Figure 3 and of Figure 4 or 5, for each model.
FIGURES = {"a1": ("figure-3a.png", "figure-4.png"), "a2": ("figure-3b.png", "figure-5.png")}


def write_report(numbers: Numbers, folder: Path, name: str = "report") -> None:
    """The figures must be in `folder` already. The page embeds them."""
    environment = templates(escape=False)
    environment.filters |= {"cell": _cell, "text": _as_text}
    markdown = environment.get_template("paper.md.jinja").render(
        n=numbers,
        models={name: run for name in PUBLISHED if (run := getattr(numbers, name))},
        published=PUBLISHED,
        figures=FIGURES,
    )
    markdown = re.sub(r"\n{3,}", "\n\n", markdown).rstrip() + "\n"
    body = MarkdownIt("commonmark", {"html": False}).enable("table").render(markdown)
    for file in (file for files in FIGURES.values() for file in files if (folder / file).exists()):
        content = base64.b64encode((folder / file).read_bytes()).decode()
        body = body.replace(f'src="{file}"', f'src="data:image/png;base64,{content}"')
    page = environment.get_template("paper.html.jinja").render(body=body)
    for suffix, text in (("md", markdown), ("html", page)):
        with atomic_file(folder / f"{name}.{suffix}") as stream:
            stream.write(text.encode())


def _cell(value: float | None, digits: int = 2) -> str:
    return (
        "" if value is None else f"{value:,}" if isinstance(value, int) else f"{value:.{digits}f}"
    )


def _as_text(value: object) -> str:
    """A name that a user chose, with nothing that Markdown would act on."""
    return re.sub(
        r"([\\`*\[\]<>|!&]|(?<![^\W_])_|_(?![^\W_]))", r"\\\1", " ".join(str(value).split())
    )
