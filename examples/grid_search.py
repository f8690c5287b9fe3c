"""The paper's grid for A1 as an Optuna study, scored on dev. Run it again to go on.

python examples/grid_search.py go-data grid --trials 10
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

import optuna

GRID = {
    "network.word_size": [20, 50, 100, 150, 200],
    "network.spatial_dropout": [0.1, 0.2, 0.3, 0.5, 0.7],
    "training.epochs": [50, 100, 200, 300],
    "loss.class_weighting": [0.0, 1.0],
}


def search(dataset: Path, folder: Path, trials: int | None, grid: dict = GRID) -> optuna.Study:
    def objective(trial: optuna.Trial) -> float:
        lines = [f"{key} = {trial.suggest_categorical(key, grid[key])}" for key in grid]
        config, model = folder / f"{trial.number}.toml", folder / str(trial.number)
        config.write_text("\n".join(['preset = "paper"', *lines, ""]))
        command = ["train", dataset, "--arch", "a1", "--config", config, "-o", model]
        subprocess.run([sys.executable, "-m", "ontoboost", *command], check=True)
        history = json.loads((model / "model.json").read_text())["recipe"]["history"]
        return max(epoch["dev_f1"] + epoch["dev_similarity"] for epoch in history) / 2

    folder.mkdir(exist_ok=True)
    study = optuna.create_study(
        storage=f"sqlite:///{folder / 'study.db'}",
        sampler=optuna.samplers.GridSampler(grid, seed=0),
        study_name="a1",
        direction="maximize",
        load_if_exists=True,
    )
    study.optimize(objective, n_trials=trials)
    return study


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--trials", type=int, help="Default: the whole grid, of 200.")
    print(search(**vars(parser.parse_args())).best_params)
