# Settings for Crib's notebooks. They may also go at the end of your own nbgrader_config.py.
import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, write
from nbformat.v4 import new_output
from nbgrader.converters import Autograde
from nbgrader.preprocessors import ClearSolutions, Execute, SaveAutoGrades
from traitlets.config import Config

c: Config = get_config()  # type: ignore[name-defined]  # noqa: F821

c.ClearSolutions.code_stub = {
    **c.ClearSolutions.get("code_stub", ClearSolutions.code_stub.default()),
    "go": '// YOUR CODE HERE\npanic("not attempted yet")',
}


def crib_record(config: Config, resources: Any) -> Path | None:
    """Return what "crib nbgrader --course" noted of this notebook, if anything."""
    about = resources["nbgrader"]
    root = Path(config.CourseDirectory.get("root", "."))
    record = root / "crib" / f"{about['assignment']}.json"
    noted = json.loads(record.read_text())["notebooks"] if record.exists() else {}
    return record if about["notebook"] in noted else None


class ExecuteOrMark(Execute):  # type: ignore[misc]
    """Have Crib mark a lecturer's course: confined, on fresh inputs, with hidden criteria."""

    def preprocess(
        self, nb: NotebookNode, resources: Any, *args: Any, **kwargs: Any
    ) -> Any:
        record = crib_record(self.config, resources)
        if record is None:
            return super().preprocess(nb, resources, *args, **kwargs)
        with tempfile.TemporaryDirectory() as folder:
            work = Path(folder, f"{resources['nbgrader']['notebook']}.ipynb")
            write(nb, str(work))
            command = ["crib", "nbgrader", "--verdicts", str(record), str(work)]
            verdicts = json.loads(subprocess.check_output(command))
        for cell in nb.cells:
            role = cell.metadata.get("nbgrader", {})
            if role.get("grade") and cell.cell_type == "code":
                verdict = verdicts.get(role["grade_id"])
                if not verdict or abs(verdict["of"] - role["points"]) > 1e-9:
                    raise ValueError(
                        f"{role['grade_id']} has changed in the course: delete its"
                        " master, run crib nbgrader, and generate the assignment again"
                    )
                points = repr(min(verdict["points"], role["points"]))
                cell.outputs = [
                    new_output("stream", name="stdout", text=verdict["text"]),
                    new_output("execute_result", {"text/plain": points}),
                ]
        resources["marked_by_crib"] = True
        return nb, resources


def require_verdicts(nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
    """Fail each check that shows no pass, or an answer could score by exiting early."""
    if resources.get("marked_by_crib"):
        return nb, resources
    for cell in nb.cells:
        graded = cell.metadata.get("nbgrader", {}).get("grade")
        if graded and cell.cell_type == "code" and "show.Check(" in cell.source:
            shown = [out.get("data", {}).get("text/html", "") for out in cell.outputs]
            if not any('class="crib-check crib-passed' in html for html in shown):
                text = "The check did not report a pass.\n"
                cell.outputs.append(new_output("stream", name="stderr", text=text))
    return nb, resources


steps: list[object] = list(
    c.Autograde.get(
        "autograde_preprocessors", Autograde.autograde_preprocessors.default()
    )
)
steps[steps.index(Execute)] = ExecuteOrMark
steps.insert(steps.index(SaveAutoGrades), require_verdicts)
c.Autograde.autograde_preprocessors = steps

# Crib says where its kernel is. It also compiles the course, so that no cell times out doing so.
kernel: str = subprocess.check_output(["crib", "nbgrader", "--kernel"], text=True)
os.environ["JUPYTER_PATH"] = os.pathsep.join(
    filter(None, [kernel.strip(), os.environ.get("JUPYTER_PATH")])
)
