"""Kernel Poisson regression in SciPy, by the two methods of pkg/rkhs."""

import time
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cho_factor, cho_solve
from turns import Outcome, read_input, serve, use_best_threads

Array: TypeAlias = NDArray[np.float64]


def newton(
    y: Array,
    size: int,
    step: Callable[[Array, Array], tuple[Array, Array]],
    penalty: Callable[[Array, Array], float],
) -> Array:
    """Return the fitted means. step(w, mu) gives the changes in w and in f."""

    def objective(w: Array, f: Array) -> float:
        return float(y @ f - np.exp(f).sum()) - penalty(w, f)

    w, f = np.zeros(size), np.zeros(len(y))
    for _ in range(200):
        d, delta = step(w, np.exp(f))
        t, rise = 1.0, delta.max()
        if rise > 1:
            now = objective(w, f)
            while t * rise > 1 and not objective(w + t * d, f + t * delta) > now:
                t /= 2
        w += t * d
        f += t * delta
        if np.abs(delta).max() < 1e-8:
            return np.exp(f)
    raise ArithmeticError("Newton's method did not converge")


def solve_shifted(a: Array, shift: float, r: Array) -> Array:
    """Overwrite a symmetric a. Its transpose is in the order that LAPACK wants."""
    a.flat[:: len(a) + 1] += shift
    factor = cho_factor(a.T, lower=True, overwrite_a=True, check_finite=False)
    return np.asarray(cho_solve(factor, r, check_finite=False))


def dense(x: Array, y: Array, ell: float, lam: float) -> Array:
    gram = np.subtract.outer(x, x)
    gram *= gram
    gram *= -0.5 / ell**2
    np.exp(gram, out=gram)
    room = np.empty_like(gram)

    def step(alpha: Array, mu: Array) -> tuple[Array, Array]:
        s = np.sqrt(mu)
        np.multiply(gram, s, out=room)
        np.multiply(room, s[:, None], out=room)
        d = s * solve_shifted(room, lam, (y - mu - lam * alpha) / s)
        return d, gram @ d

    return newton(y, len(x), step, lambda alpha, f: lam / 2 * float(alpha @ f))


def pivoted_cholesky(x: Array, ell: float) -> Array:
    """Return the transpose of L."""
    rows, left, rank = np.empty((32, len(x))), np.ones(len(x)), 0
    while left[p := left.argmax()] > 1e-12:
        if rank == len(rows):
            rows = np.concatenate([rows, np.empty_like(rows)])
        row = np.exp((x - x[p]) ** 2 * (-0.5 / ell**2))
        row -= rows[:rank, p] @ rows[:rank]
        row /= np.sqrt(left[p])
        left -= row * row
        left[p] = 0
        rows[rank] = row
        rank += 1
    return rows[:rank]


def low_rank(x: Array, y: Array, ell: float, lam: float) -> Array:
    rows = pivoted_cholesky(x, ell)

    def step(beta: Array, mu: Array) -> tuple[Array, Array]:
        d = solve_shifted((rows * mu) @ rows.T, lam, rows @ (y - mu) - lam * beta)
        return d, d @ rows

    return newton(y, len(rows), step, lambda beta, _: lam / 2 * float(beta @ beta))


def main() -> None:
    given = read_input()
    x, y = np.array(given["x"], float), np.array(given["y"], float)
    fit = {"dense": dense, "low rank": low_rank}[given["method"]]

    def work(_: int) -> Outcome:
        start = time.perf_counter()
        means = fit(x, y, given["ell"], given["lambda"])
        return time.perf_counter() - start, means.tolist()

    use_best_threads(work)
    serve(work)


if __name__ == "__main__":
    main()
