"""The conversation with the Go side, in lines of JSON.

The first line holds the input. Each later one is the number of a turn, and is
answered with the seconds that the work took and the values that it found.
"""

import json
import os
import sys
from collections.abc import Callable
from typing import Any

from threadpoolctl import threadpool_limits

Outcome = tuple[float, list[float]]
Work = Callable[[int], Outcome]


def read_input() -> Any:
    return json.loads(sys.stdin.readline())


def serve(work: Work) -> None:
    print("{}", flush=True)
    for line in sys.stdin:
        seconds, values = work(int(line))
        print(json.dumps({"Seconds": seconds, "Values": values}), flush=True)


def use_best_threads(work: Work) -> None:
    """Give BLAS one thread or every core, whichever does this work sooner."""

    def best_time(threads: int) -> float:
        with threadpool_limits(threads):
            return min(work(turn)[0] for turn in range(3))

    threadpool_limits(min([1, os.cpu_count() or 1], key=best_time))
