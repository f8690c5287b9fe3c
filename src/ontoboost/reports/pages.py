"""The templates of reports."""

from jinja2 import Environment, PackageLoader, StrictUndefined


def templates(*, escape: bool) -> Environment:
    return Environment(
        loader=PackageLoader("ontoboost.reports"),
        autoescape=escape,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
