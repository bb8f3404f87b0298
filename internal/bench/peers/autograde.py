"""Mark a class with nbgrader autograde. Releasing the assignment is not timed."""

import os
import subprocess
import sys
import time

from nbgrader.api import Gradebook
from turns import Outcome, read_input, serve


def nbgrader(*args: str) -> None:
    command = [sys.executable, "-m", "nbgrader", *args]
    subprocess.run(command, check=True, stdin=subprocess.DEVNULL, stdout=sys.stderr)


def main() -> None:
    given = read_input()
    chapter = given["chapter"]
    os.chdir(given["folder"])
    nbgrader("generate_assignment", chapter)

    def work(_: int) -> Outcome:
        start = time.perf_counter()
        nbgrader("autograde", chapter)
        seconds = time.perf_counter() - start
        with Gradebook("sqlite:///gradebook.db") as book:
            grades = [
                book.find_grade(check, chapter, chapter, student)
                for student in given["students"]
                for check in given["checks"]
            ]
            return seconds, [float(g.score == g.max_score) for g in grades]

    serve(work)


if __name__ == "__main__":
    main()
