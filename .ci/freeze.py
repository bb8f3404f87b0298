"""Store what one release of Crib writes for its users, as test data for every later release.

python3 .ci/freeze.py CRIB internal/cli/testdata/released/format-N
"""

import json
import shutil
import signal
import subprocess
import sys
import tempfile
import urllib.request
import zipfile
from pathlib import Path
from typing import Any

CHAPTER = "01-monte-carlo-weights"
WRITTEN = {
    "01-q1a-i": r"Off the diagonal $C_{mn} = 1$, and on it $C_{nn} = \mathbb{E} f^2 / I^2$.",
    "01-q1a-ii": r"The gradient vanishes at $\mathbf w = \mathbf C^{-1} \mathbf 1$. Voilà.",
}


def run(*command: str | Path, cwd: Path) -> None:
    subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE)


def answer(workspace: Path) -> bytes:
    """Answer two questions and the first four exercises, as Jupyter would save them."""
    path = workspace / "exercises" / f"{CHAPTER}.ipynb"
    sheet = json.loads(path.read_text())
    solution = json.loads((workspace / "solutions" / path.name).read_text())
    worked = {cell["id"]: cell["source"] for cell in solution["cells"]}
    code = 0
    for cell in sheet["cells"]:
        if cell["id"] in WRITTEN:
            cell["source"] = [WRITTEN[cell["id"]]]
        elif "YOUR CODE HERE" in "".join(cell["source"]) and code < 4:
            cell["source"], code = worked[cell["id"]], code + 1
    path.write_text(json.dumps(sheet, indent=1, ensure_ascii=False) + "\n")
    return path.read_bytes()


def freeze_workspace(crib: Path, scratch: Path, out: Path) -> bytes:
    """Keep the record, an edited lesson, an answered sheet and an untouched one."""
    workspace = scratch / "workspace"
    run(crib, "init", workspace, cwd=scratch)
    run(crib, "solution", CHAPTER, cwd=workspace)
    answered = answer(workspace)
    lesson = workspace / "notebooks" / "00-start.ipynb"
    read = json.loads(lesson.read_text())
    for cell in read["cells"]:
        cell.get("outputs", []).clear()
    read["cells"][0]["source"].append("\n\nA note in the margin.")
    lesson.write_text(json.dumps(read, indent=1, ensure_ascii=False) + "\n")
    for name in (
        ".crib/workspace.json",
        "notebooks/00-start.ipynb",
        "exercises/00-start.ipynb",
        f"exercises/{CHAPTER}.ipynb",
    ):
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(workspace / name, out / name)
    return answered


def review(address: str) -> None:
    """Mark 1001 in full, with ticks, comments and an override, and 1002 in part."""
    base, token = address.split("#")

    def call(route: str, body: object = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        headers = {"Authorization": f"Bearer {token}"}
        request = urllib.request.Request(base + route, data, headers)
        with urllib.request.urlopen(request) as reply:
            return json.load(reply)

    def save(student: str, item: str, **mark: object) -> None:
        seen = call(f"api/answer?student={student}&chapter={CHAPTER}&id={item}")
        mark |= {"answer": seen["digest"], "revision": 0}
        change = {"student": student, "chapter": CHAPTER, "id": item, "mark": mark}
        if error := call("api/marks", [change])[0].get("error"):
            sys.exit(error)

    items = call("api/class")["questions"]
    save("1001", "01-q1a-i", points=20, ticks=[False, True, True], comment="Expand it.")
    save("1001", "01-q1a-ii", points=7.5, comment=r"Where is $\nabla$?")
    for item in items:
        if not item["code"] and item["id"] not in WRITTEN:
            save("1001", item["id"], points=0)
    save("1001", items[-1]["id"], points=3, comment="Shown to me in class.")
    save("1002", "01-q1a-ii", points=5, ticks=[False, True])


def freeze_marks(crib: Path, answered: bytes, scratch: Path, out: Path) -> None:
    with zipfile.ZipFile(out / "submissions.zip", "w", zipfile.ZIP_DEFLATED) as zipped:
        zipped.writestr(f"studenta_1001_501_{CHAPTER}.ipynb", answered)
        zipped.writestr(f"studentb_LATE_1002_502_{CHAPTER}.ipynb", answered)
        zipped.writestr(f"studentc_1003_503_{CHAPTER}.ipynb", answered[:900])
    run(crib, "mark", out / "submissions.zip", "--out", "marks", cwd=scratch)
    command = (crib, "review", scratch / "marks")
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            review(next(w for w in server.stdout.readline().split() if "#" in w))
        finally:
            server.send_signal(signal.SIGINT)
    # The pages are made from the rest, and each holds a typesetter.
    left_out = shutil.ignore_patterns("feedback", "*.html", ".review*", ".lock")
    shutil.copytree(scratch / "marks", out / "marks", ignore=left_out)


def freeze_course(crib: Path, scratch: Path, out: Path) -> None:
    """Keep a lecturer's course, and the marks for an assignment that also draws on ours."""
    run(crib, "new", "stats101", cwd=scratch)
    course = scratch / "stats101"
    described = json.loads((course / "course.json").read_text())
    items = [{"id": "01-effective-size", "weight": 2}, "01-best-c", "crib/01-epsilon"]
    described["assignments"] = [{"id": "ps1", "items": items}]
    (course / "course.json").write_text(json.dumps(described, indent=1) + "\n")
    run(crib, "build", cwd=course)
    own = next((course / "exercises").glob("*.ipynb")).read_text()
    right = "return floats.Sum(w) * floats.Sum(w) / floats.Dot(w, w)"
    own = own.replace(r"panic(\"not attempted yet\")", right, 1)
    with zipfile.ZipFile(out / "ps1.zip", "w", zipfile.ZIP_DEFLATED) as zipped:
        zipped.writestr("studenta_1001_501_own.ipynb", own)
        zipped.write(
            out / "workspace" / "exercises" / f"{CHAPTER}.ipynb",
            "studenta_1001_502_built-in.ipynb",
        )
        zipped.writestr("studentb_1002_503_own.ipynb", own)
    run(crib, "mark", out / "ps1.zip", "--course", course, "--out", "ps1", cwd=scratch)
    index = scratch / "ps1" / "gradebook.json"
    index.write_text(index.read_text().replace(str(scratch), "/elsewhere"))
    left_out = shutil.ignore_patterns(
        "feedback", "*.html", "notebooks", "*.ipynb", ".lock"
    )
    for name in ("stats101", "ps1"):
        shutil.copytree(scratch / name, out / name, ignore=left_out)


def freeze_book(crib: Path, scratch: Path, out: Path) -> None:
    run(crib, "book", "--out", "book", cwd=scratch)
    out.mkdir()
    for name in (".crib-book.json", "index.html", "search.html"):
        shutil.copy(scratch / "book" / name, out)


def main() -> None:
    crib, out = (Path(argument).resolve() for argument in sys.argv[1:])
    out.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        answered = freeze_workspace(crib, scratch, out / "workspace")
        freeze_marks(crib, answered, scratch, out)
        freeze_course(crib, scratch, out)
        freeze_book(crib, scratch, out / "book")


if __name__ == "__main__":
    main()
