"""pCN on a grid, with a dense Cholesky factor or with Kronecker factors."""

import math
import time
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.linalg.blas import dtrmv
from turns import Outcome, read_input, serve, use_best_threads

Array: TypeAlias = NDArray[np.float64]
Draw: TypeAlias = Callable[[np.random.Generator], Array]


def dense(gram: Array, nugget: float) -> Draw:
    """Multiply by the triangle alone, which reads half as much as `factor @ z`."""
    n = len(gram) ** 2
    covariance = np.kron(gram, gram) + nugget * np.eye(n)
    factor = np.asfortranarray(np.linalg.cholesky(covariance))
    return lambda rng: np.asarray(dtrmv(factor, rng.standard_normal(n), lower=1))


def kronecker(gram: Array, nugget: float) -> Draw:
    """Leave out the eigenvalues that are rounding error, as pkg/field does."""
    values, vectors = np.linalg.eigh(gram)
    kept = values >= 1e-14 * values[-1]
    root = vectors[:, kept] * np.sqrt(values[kept])
    rank, sd = root.shape[1], math.sqrt(nugget)

    def draw(rng: np.random.Generator) -> Array:
        f: Array = (root @ (rng.standard_normal((rank, rank)) @ root.T)).ravel()
        f += sd * rng.standard_normal(len(f))
        return f

    return draw


def main() -> None:
    given = read_input()
    x = (np.arange(given["side"]) + 0.5) / given["side"]
    gram = np.exp(-(np.subtract.outer(x, x) ** 2) / (2 * given["ell"] ** 2))
    method = {"dense": dense, "kronecker": kronecker}[given["method"]]
    draw, beta = method(gram, given["nugget"]), given["beta"]
    first, sites, values = (np.array(given[k]) for k in ("start", "sites", "values"))
    gamma, constant = math.sqrt(1 - beta**2), len(values) * math.log(2 * math.pi)

    def log_likelihood(f: Array) -> float:
        residuals = values - f[sites]
        return -(float(residuals @ residuals) + constant) / 2

    def work(turn: int, steps: int = given["steps"]) -> Outcome:
        rng = np.random.default_rng(turn)
        start = time.perf_counter()
        f, log_l, accepted, states = first, log_likelihood(first), 0, []
        for step in range(1, steps + 1):
            proposal = gamma * f + beta * draw(rng)
            log_l_proposal = log_likelihood(proposal)
            if -rng.standard_exponential() <= log_l_proposal - log_l:
                f, log_l, accepted = proposal, log_l_proposal, accepted + 1
            if step % given["every"] == 0:
                states.append(f)
        seconds = time.perf_counter() - start
        mean = sum(map(log_likelihood, states)) / len(states)
        return seconds, [accepted / steps, mean, steps]

    use_best_threads(lambda turn: work(turn, 200))
    serve(work)


if __name__ == "__main__":
    main()
