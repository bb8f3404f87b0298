"""MALA on Student's t, as one loop compiled by Numba."""

import math
import time

import numba
import numpy as np
from numpy.typing import NDArray
from turns import Outcome, read_input, serve


def mala(
    rng: np.random.Generator, nu: float, tau: float, steps: int
) -> tuple[NDArray[np.float64], int]:
    states = np.empty(steps)
    noise = math.sqrt(2 * tau)
    x = log_p = score = 0.0
    accepted = 0
    for i in range(steps):
        z = rng.standard_normal()
        y = x + tau * score + noise * z
        log_p_y = -(nu + 1) / 2 * math.log(1 + y * y / nu)
        score_y = -(nu + 1) * y / (nu + y * y)
        back = x - y - tau * score_y
        log_ratio = log_p_y - log_p - back * back / (4 * tau) + z * z / 2
        if -rng.standard_exponential() <= log_ratio:
            x, log_p, score = y, log_p_y, score_y
            accepted += 1
        states[i] = x
    return states, accepted


def main() -> None:
    given = read_input()
    nu, tau, steps = float(given["nu"]), float(given["tau"]), given["steps"]
    compiled = numba.njit(fastmath=True, error_model="numpy")(mala)
    compiled(np.random.default_rng(0), nu, tau, 1)

    def work(turn: int) -> Outcome:
        rng = np.random.default_rng(turn)
        start = time.perf_counter()
        states, accepted = compiled(rng, nu, tau, steps)
        seconds = time.perf_counter() - start
        inside = float(np.mean(np.abs(states) < 1))
        return seconds, [accepted / steps, inside, len(states)]

    serve(work)


if __name__ == "__main__":
    main()
