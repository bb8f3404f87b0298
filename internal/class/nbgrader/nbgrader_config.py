# Settings for Crib's notebooks. They may also go at the end of your own nbgrader_config.py.
import os
import subprocess

from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbgrader.converters import Autograde
from nbgrader.preprocessors import ClearSolutions, SaveAutoGrades
from traitlets.config import Config

c: Config = get_config()  # type: ignore[name-defined]  # noqa: F821

c.ClearSolutions.code_stub = {
    **c.ClearSolutions.get("code_stub", ClearSolutions.code_stub.default()),
    "go": '// YOUR CODE HERE\npanic("not attempted yet")',
}


def require_verdicts(
    nb: NotebookNode, resources: object
) -> tuple[NotebookNode, object]:
    """Fail each check that shows no pass, or an answer could score by exiting early."""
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
steps.insert(steps.index(SaveAutoGrades), require_verdicts)
c.Autograde.autograde_preprocessors = steps

# Crib says where its kernel is. It also compiles the course, so that no cell times out doing so.
kernel: str = subprocess.check_output(["crib", "nbgrader", "--kernel"], text=True)
os.environ["JUPYTER_PATH"] = os.pathsep.join(
    filter(None, [kernel.strip(), os.environ.get("JUPYTER_PATH")])
)
