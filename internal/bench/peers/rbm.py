"""A restricted Boltzmann machine, trained by scikit-learn."""

import time
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from sklearn.neural_network import BernoulliRBM
from turns import Outcome, read_input, serve, use_best_threads

Array: TypeAlias = NDArray[np.float64]

RATE = 0.1  # scores best among 0.02, 0.05, 0.1 and 0.2


def score(machine: BernoulliRBM, images: Array) -> float:
    """Return the mean pseudo-log-likelihood. score_samples only estimates it."""

    def free_energy(v: Array) -> Array:
        fields = v @ machine.components_.T + machine.intercept_hidden_
        hidden = np.logaddexp(0, fields).sum(axis=1)
        return np.asarray(-v @ machine.intercept_visible_ - hidden)

    as_given, total = free_energy(images), 0.0
    for flip in np.eye(images.shape[1]):
        total -= np.logaddexp(0, as_given - free_energy(abs(images - flip))).mean()
    return float(total)


def main() -> None:
    given = read_input()
    train, held = ((np.array(given[part]) + 1) / 2 for part in ("train", "held"))

    def work(turn: int) -> Outcome:
        start = time.perf_counter()
        machine = BernoulliRBM(
            given["hidden"],
            learning_rate=RATE,
            batch_size=given["batch"],
            n_iter=given["passes"],
            random_state=turn,
        ).fit(train)
        return time.perf_counter() - start, [score(machine, held)]

    use_best_threads(work)
    serve(work)


if __name__ == "__main__":
    main()
