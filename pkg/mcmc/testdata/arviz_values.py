"""Write arviz.json: some traces, and what ArviZ says about them.

Run `python arviz_values.py` in an environment that has ArviZ and NumPy.
"""

import json
from pathlib import Path
from typing import TypeAlias

import arviz as az
import numpy as np
from numpy.typing import NDArray

Traces: TypeAlias = NDArray[np.float64]


def ar1(rng: np.random.Generator, phi: float, chains: int, draws: int) -> Traces:
    """Return stationary AR(1) chains of unit variance, one in each row."""
    x = rng.standard_normal((chains, draws))
    for t in range(1, draws):
        x[:, t] = phi * x[:, t - 1] + np.sqrt(1 - phi**2) * x[:, t]
    return x


def describe(name: str, traces: Traces) -> dict[str, object]:
    """Return one test case. Rounding keeps the file small, and makes ties."""
    x = traces.round(2)
    return {
        "name": name,
        "ess": float(az.ess(x, method="mean")),
        "bulk": float(az.ess(x, method="bulk")),
        "mcse": float(az.mcse(x, method="mean")),
        "rhat": float(az.rhat(x, method="rank")) if len(x) > 1 else None,
        "traces": x.tolist(),
    }


def main() -> None:
    """Write the file beside this script."""
    rng = np.random.default_rng(2)
    cases = {
        "independent": ar1(rng, 0, 4, 100),
        "slow": ar1(rng, 0.9, 4, 300),
        "alternating": ar1(rng, -0.7, 2, 200),
        "one odd chain": ar1(rng, 0.5, 1, 301),
        "shifted": ar1(rng, 0.3, 3, 101) + np.array([[0], [0], [2]]),
        "scaled": ar1(rng, 0.3, 3, 100) * np.array([[1], [1], [4]]),
        "drifting": ar1(rng, 0.3, 2, 100) + np.linspace(0, 3, 100),
        "Cauchy": rng.standard_cauchy((4, 100)),
        "binary": np.where(ar1(rng, 0.8, 4, 100) > 0.5, 1.0, 0.0),
    }
    cases |= {f"{n} draws": ar1(rng, 0.2, 2, n) for n in range(4, 17)}
    lines = ",\n".join(json.dumps(describe(name, x)) for name, x in cases.items())
    text = f'{{"arviz": "{az.__version__}", "cases": [\n{lines}\n]}}\n'
    Path(__file__).with_name("arviz.json").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
