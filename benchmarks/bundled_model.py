"""Score the bundled model's `annotate` output on CRAFT's dev and test articles.

python benchmarks/bundled_model.py
"""

import json
import tempfile
from pathlib import Path

from common import SETS, craft, ontoboost, record

from ontoboost.models.saved import BUNDLED

KEYS = ("precision", "recall", "f1", "ser", "exact_f1", "references", "tokens")


def main() -> None:
    figures = {"megabytes": sum(path.stat().st_size for path in BUNDLED.iterdir()) / 1e6}
    with tempfile.TemporaryDirectory() as folder:
        for part in ("dev", "test"):
            ids = (craft() / f"articles/ids/craft-ids-{part}.txt").read_text().split()
            mentions = Path(folder) / f"{part}.jsonl"
            ontoboost(
                "annotate", *(craft() / f"articles/txt/{id}.txt" for id in ids), "-o", mentions
            )
            options = ("--gold", craft(), "--sets", SETS, "--part", part, "--json")
            scores = json.loads(ontoboost("evaluate", mentions, *options))
            figures[part] = {name: {key: s[key] for key in KEYS} for name, s in scores.items()}
    record("bundled-model", figures)


if __name__ == "__main__":
    main()
