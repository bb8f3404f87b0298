# Settings for Crib's notebooks. They may also go at the end of your own nbgrader_config.py.
import os
import subprocess

from nbgrader.preprocessors import ClearSolutions
from traitlets.config import Config

c: Config = get_config()  # type: ignore[name-defined]  # noqa: F821

c.ClearSolutions.code_stub = {
    **c.ClearSolutions.get("code_stub", ClearSolutions.code_stub.default()),
    "go": '// YOUR CODE HERE\npanic("not attempted yet")',
}

# Crib says where its kernel is. It also compiles the course, so that no cell times out doing so.
kernel: str = subprocess.check_output(["crib", "nbgrader", "--kernel"], text=True)
os.environ["JUPYTER_PATH"] = os.pathsep.join(
    filter(None, [kernel.strip(), os.environ.get("JUPYTER_PATH")])
)
