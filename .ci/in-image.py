"""Trials that .ci/image runs inside the image. Each argument names one."""

import csv
import json
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
from collections.abc import Callable
from pathlib import Path
from typing import Any

WORK = Path("/work")
CHAPTER = "01-monte-carlo-weights.ipynb"
SHEET = WORK / "exercises" / CHAPTER
SOLUTION = WORK / "solutions" / CHAPTER


def crib(*args: str | Path, stdin: str = "") -> str:
    return subprocess.run(
        ["crib", *args], input=stdin, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def execute(notebook: dict[str, Any]) -> Any:
    """Run a notebook, which must have no error, and return its cells."""
    flags = ["--stdin", "--stdout", "--execute", "--to=notebook", "--log-level=ERROR"]
    done = crib("jupyter", "nbconvert", *flags, stdin=json.dumps(notebook))
    return json.loads(done)["cells"]


def notebook_of(**sources: str) -> dict[str, Any]:
    """Return a notebook of code cells, whose ids are the arguments' names."""
    blank: dict[str, Any] = {"metadata": {}, "outputs": [], "execution_count": None}
    cells = [
        {**blank, "cell_type": "code", "id": name, "source": text}
        for name, text in sources.items()
    ]
    return {**json.loads(SHEET.read_text()), "cells": cells}


def fetch(url: str, token: str = "", method: str = "GET") -> tuple[int, str]:
    headers = {"Authorization": f"token {token}"} if token else {}
    try:
        request = urllib.request.Request(url, headers=headers, method=method)
        with urllib.request.urlopen(request) as response:
            return response.status, response.read().decode()
    except urllib.error.HTTPError as error:
        return error.code, ""
    except OSError:
        return 0, ""


def wait(holds: Callable[[], object]) -> None:
    deadline = time.monotonic() + 300
    while not holds():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.2)


def first_plot() -> None:
    """The first plot must add no package to Go's cache, which the cell itself skips."""
    cache = Path(os.environ["GOCACHE"])
    oldest = min(entry.stat().st_mtime for entry in cache.rglob("*-a"))
    assert oldest > time.time(), (
        "Go will drop the cache when the image is five days old"
    )
    crib("init")
    source = """import "github.com/cribbook/crib/pkg/show"
%%
show.Figure("a sine", show.NewPlot("", "x", "y").Curve("", math.Sin, 0, 6))
fmt.Print(float64(time.Now().UnixNano()) / 1e9)"""
    before = set(cache.rglob("*-d"))
    clock, done = execute(notebook_of(clock="!date +%s.%N", plot=source))
    assert "image/png" in json.dumps(done["outputs"])
    built = [
        entry
        for entry in set(cache.rglob("*-d")) - before
        if entry.is_file() and entry.read_bytes().startswith(b"!<arch>")
    ]
    assert not built, f"the first plot compiled {len(built)} packages"
    start, end = (float("".join(c["outputs"][-1]["text"])) for c in (clock, done))
    print(f"The first plot took {end - start:.1f} s.")


def complete() -> None:
    """Completion must know the course's packages."""
    script = """
import time, jupyter_client.manager
manager, client = jupyter_client.manager.start_new_kernel(kernel_name="crib")
client.execute('import "github.com/cribbook/crib/pkg/montecarlo"', reply=True)
for _ in range(60):
    reply = client.complete("%%\\nmontecarlo.Sher", reply=True, timeout=120)
    if matches := reply["content"].get("matches"):
        break
    time.sleep(1)
print(matches)
manager.shutdown_kernel()
"""
    # Jupyter runs any program called jupyter-NAME, with the kernel in reach.
    program = Path("/tmp/jupyter-complete")
    program.write_text(f"#!{sys.executable}{script}")
    program.chmod(0o755)
    os.environ["PATH"] += ":/tmp"
    assert "ShermanMorrison" in crib("jupyter", "complete")


def lesson() -> None:
    shown = json.dumps(execute(json.loads((WORK / "notebooks" / CHAPTER).read_text())))
    assert "crib-holds" in shown and "crib-slider" in shown


def run_in_place(path: Path) -> str:
    """Run a notebook in its own folder, as JupyterLab does, and return its outputs."""
    flags = ["--stdout", "--execute", "--to=notebook", "--log-level=ERROR"]
    cells = json.loads(crib("jupyter", "nbconvert", *flags, path))["cells"]
    return json.dumps([cell.get("outputs") for cell in cells])


def beside() -> None:
    """A cell must find files by paths from its notebook's folder."""
    folder = WORK / "my data" / "deep"
    folder.mkdir(parents=True)
    (folder / "beside.csv").write_text("n\n3\n")
    (folder.parent / "above.csv").write_text("n\n1\n2\n")
    source = """import "github.com/cribbook/crib/pkg/dataset"
import "github.com/cribbook/crib/pkg/show"
%%
for _, name := range []string{"beside.csv", "../above.csv"} {
    fmt.Print(show.Must(show.Must(dataset.ReadCSV(name, "n")).Numbers("n")))
}"""
    (folder / "mine.ipynb").write_text(json.dumps(notebook_of(files=source)))
    shown = run_in_place(folder / "mine.ipynb")
    assert re.search(r"\[3\].*\[1 2\]", shown), shown


def release() -> None:
    """A lecturer needs no network either."""
    crib("new", WORK / "stats101")
    (WORK / "stats101" / "data").mkdir(exist_ok=True)
    (WORK / "stats101" / "data" / "counts.csv").write_text("n\n1\n2\n")
    command = ["crib", "release", "--out", str(WORK / "stats101.zip")]
    subprocess.run(command, cwd=WORK / "stats101", check=True)


def added() -> None:
    """The release's lesson and checks must run, as the built-in ones do."""
    assert (WORK / "stats101" / "data" / "counts.csv").exists()
    (lesson,) = (WORK / "stats101" / "notebooks").glob("*.ipynb")
    (sheet,) = (WORK / "stats101" / "exercises").glob("*.ipynb")
    assert "image/png" in run_in_place(lesson)
    assert "not attempted" in run_in_place(sheet)
    checked = subprocess.run(["crib", "check", sheet], capture_output=True, check=False)
    assert checked.returncode == 1 and b"not attempted" in checked.stdout, checked


def check() -> None:
    crib("solution", "1")
    crib("check", SOLUTION)
    untouched = subprocess.run(
        ["crib", "check", SHEET], capture_output=True, check=False
    )
    assert untouched.returncode == 1 and b"not attempted" in untouched.stdout


def mark() -> None:
    """Marking must tell the worked answers from none, inside its sandbox."""
    for student, notebook in ("student-001", SOLUTION), ("student-002", SHEET):
        (WORK / "class" / student).mkdir(parents=True)
        shutil.copy(notebook, WORK / "class" / student)
    crib("mark", WORK / "class", "--out", WORK / "marks")
    with (WORK / "marks" / "marks.csv").open(encoding="utf-8-sig") as file:
        full, blank = csv.DictReader(file)
    assert full["code"] == full["code_max"] != "0" and blank["code"] == "0"
    demo = WORK / "demo"
    crib("sample-class", demo, "--students=5")
    crib("mark", demo / "submissions.zip", "--out", demo / "marks")
    assert (demo / "marks" / "marks.csv").read_text().count(",partial,") == 5


def serve() -> None:
    log = Path("/tmp/server.log")
    command = ["crib", "lab", "--", "--ip=0.0.0.0", "--no-browser"]
    with log.open("w") as out, subprocess.Popen(command, stderr=out) as server:
        try:
            address = re.compile(r"http://127\.0\.0\.1:8888/\S*\?token=(\w+)")
            wait(lambda: address.search(log.read_text()) or server.poll() is not None)
            token = address.findall(log.read_text())[0]
            url = f"http://127.0.0.1:8888/api/contents/exercises/{CHAPTER}"
            assert fetch(url)[0] == 403 and fetch(url, token)[0] == 200
            page = fetch("http://127.0.0.1:8888/lab", token)[1]
            assert "JupyterLab" in page and "/entry.js" in page  # Crib's extension
            assert Path(f"/proc/{server.pid}").stat().st_uid == WORK.stat().st_uid
        finally:
            server.terminate()
    assert server.returncode == 0


def edit() -> None:
    SHEET.write_text(SHEET.read_text().replace("YOUR ANSWER HERE", "My own words."))


def kept() -> None:
    crib("init")
    assert "My own words." in SHEET.read_text()


def owner() -> None:
    """Started as root, crib must leave every file to the folder's owner."""
    assert {path.stat().st_uid for path in WORK.rglob("*")} == {WORK.stat().st_uid}


def hub() -> None:
    """A hub's usual command must fill an empty home, baked release and all."""
    token = secrets.token_hex()
    Path("/tmp/hub.py").write_text(f"""
import os, jupyterhub.proxy
class NoProxy(jupyterhub.proxy.Proxy):  # the image has none
    should_start = False
    async def add_route(self, *route): pass
    async def delete_route(self, route): pass
    async def get_all_routes(self): return {{}}
c.JupyterHub.proxy_class = NoProxy
c.JupyterHub.authenticator_class = "null"
c.JupyterHub.spawner_class = "simple"
c.JupyterHub.services = [{{"name": "trial", "api_token": "{token}"}}]
scopes = ["admin:users", "admin:servers", "access:servers"]
c.JupyterHub.load_roles = [{{"name": "trial", "services": ["trial"], "scopes": scopes}}]
c.Spawner.env_keep = list(os.environ)
c.Spawner.port = 8888
c.Spawner.http_timeout = 300
""")
    command = ["jupyterhub", "--config=hub.py", "--log-level=WARN"]
    with subprocess.Popen(command, cwd="/tmp") as server:
        try:
            user = "http://127.0.0.1:8081/hub/api/users/student-001"
            wait(lambda: fetch(user, token, "POST")[0] == 201)
            fetch(f"{user}/server", token, "POST")
            api = "http://127.0.0.1:8888/user/student-001/api"
            wait(lambda: fetch(f"{api}/contents/notebooks/{CHAPTER}", token)[0] == 200)
            assert fetch(f"{api}/contents/stats101/exercises", token)[0] == 200
            assert "Go (Crib)" in fetch(f"{api}/kernelspecs", token)[1]
        finally:
            server.terminate()


if __name__ == "__main__":
    assert "eth0" not in dict(socket.if_nameindex()).values(), "there is a network"
    for trial in sys.argv[1:]:
        globals()[trial.replace("-", "_")]()
        print(f"ok  {trial}", flush=True)
