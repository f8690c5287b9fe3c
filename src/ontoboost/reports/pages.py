"""The templates of reports."""

from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from ontoboost.files import atomic_file


def templates(*, escape: bool) -> Environment:
    return Environment(
        loader=PackageLoader("ontoboost.reports"),
        autoescape=escape,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


def write_html(template: str, path: Path, **values: object) -> None:
    page = templates(escape=True).get_template(template).render(values)
    with atomic_file(path) as stream:
        stream.write(page.encode(errors="replace"))
