"""Trains on real tables here and in scikit-learn, and checks the .npz export in real NumPy.

Both sides get the same split, network, Adam settings, batch and number of steps, over ten seeds.

Usage: python tests/sklearn/check_tables.py [--magrad PATH] [--table FILE LABEL]...
"""

import argparse
import csv
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
from sklearn import datasets
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import accuracy_score, r2_score
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.preprocessing import StandardScaler

SEEDS = range(1, 11)
HIDDEN, BATCH, STEPS, STEP_SIZE = 32, 32, 1000, 0.003
# How far our mean score may fall below scikit-learn's.
MARGIN = 0.015
BUNDLED = ["iris", "wine", "breast_cancer", "digits", "diabetes"]


def write_bundled(name, folder):
    bunch = getattr(datasets, f"load_{name}")()
    path = folder / f"{name}.csv"
    with path.open("w", newline="") as file:
        rows = [[*x, y] for x, y in zip(bunch.data.tolist(), bunch.target.tolist(), strict=True)]
        csv.writer(file).writerows([[*bunch.feature_names, "target"], *rows])
    return path, "target"


def train_here(magrad, path, label, seed, out):
    settings = f"seed={seed}&steps={STEPS}&hidden={HIDDEN}&batch={BATCH}&activation=relu&init=xavier"
    link = f"{settings}&opt=adam:lr={STEP_SIZE}"
    subprocess.run(
        [magrad, "run", link, "--data", path, "--label", label, "--npz", out], check=True, capture_output=True
    )
    return dict(np.load(out))


def check_export(run):
    """The scaling is the training rows', and the weights give the predictions."""
    x, train = run["x"], ~run["is_test"]
    np.testing.assert_allclose(run["x_mean"], x[train].mean(axis=0, dtype=float), rtol=1e-5, atol=1e-7)
    hidden = np.maximum((x - run["x_mean"]) * run["x_scale"] @ run["w1"][0].T + run["b1"][0], 0)
    out = hidden @ run["w2"][0].T + run["b2"][0]
    if run["classes"].size == 0:
        expected = out[:, 0] / run["y_scale"] + run["y_mean"]
    else:
        logits = np.hstack([np.zeros_like(out), out]) if out.shape[1] == 1 else out
        expected = np.exp(logits - np.logaddexp.reduce(logits, axis=1, keepdims=True))
    np.testing.assert_allclose(run["predictions"][0], expected, rtol=1e-4, atol=1e-4)


def scores(run, seed):
    """Ours and scikit-learn's on the test rows: accuracy, or R² for a regression."""
    y, test = run["y"], run["is_test"]
    x = StandardScaler().fit(run["x"][~test]).transform(run["x"])
    epochs = round(STEPS / np.ceil((~test).sum() / BATCH))
    settings = dict(hidden_layer_sizes=[HIDDEN], batch_size=BATCH, learning_rate_init=STEP_SIZE, alpha=0)
    settings |= dict(max_iter=epochs, n_iter_no_change=epochs, random_state=seed)
    ours = run["predictions"][0][test]
    if run["classes"].size:
        theirs = MLPClassifier(**settings).fit(x[~test], y[~test]).score(x[test], y[test])
        return accuracy_score(y[test], ours.argmax(axis=1)), theirs
    scaled = (y - y[~test].mean()) / y[~test].std()
    return r2_score(y[test], ours), MLPRegressor(**settings).fit(x[~test], scaled[~test]).score(
        x[test], scaled[test]
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--magrad", default=Path(__file__).resolve().parents[2] / "target/release/magrad")
    parser.add_argument("--table", nargs=2, action="append", default=[], metavar=("FILE", "LABEL"))
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", ConvergenceWarning)
    behind = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        print(f"{'Table':20}{'Score':10}{'Here':8}scikit-learn")
        for path, label in [write_bundled(name, folder) for name in BUNDLED] + arguments.table:
            runs = [train_here(arguments.magrad, path, label, seed, folder / "run.npz") for seed in SEEDS]
            for run in runs:
                check_export(run)
            ours, theirs = np.mean([scores(run, seed) for run, seed in zip(runs, SEEDS, strict=True)], axis=0)
            kind = "accuracy" if runs[0]["classes"].size else "R²"
            print(f"{Path(path).stem:20}{kind:10}{ours:<8.3f}{theirs:.3f}")
            if ours < theirs - MARGIN:
                behind.append(Path(path).stem)
    sys.exit(f"Behind scikit-learn on {', '.join(behind)}" if behind else 0)


if __name__ == "__main__":
    main()
