"""Time a cell in a Jupyter kernel, from the request until the kernel is idle."""

import sys
import time
import zlib
from typing import Any

from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_client.manager import KernelManager
from turns import Outcome, read_input, serve


def manager(given: Any) -> Any:
    """Find a kernel by its name, or make one of a command line."""
    if "name" in given:
        return KernelManager(kernel_name=given["name"])
    specs = KernelSpecManager()
    specs.get_kernel_spec = lambda _: KernelSpec(argv=given["argv"])
    return KernelManager(kernel_name="stock", kernel_spec_manager=specs)


def execute(client: Any, code: str) -> Outcome:
    """The values are a checksum of each figure."""
    said: list[Any] = []
    start = time.perf_counter()
    reply = client.execute_interactive(code, output_hook=said.append, timeout=300)
    seconds = time.perf_counter() - start
    if reply["content"]["status"] != "ok":
        raise RuntimeError([message["content"] for message in said])
    pages = [m["content"].get("data", {}).get("text/html", "") for m in said]
    return seconds, [zlib.crc32(page.encode()) for page in pages if "<img" in page]


def main() -> None:
    given = read_input()
    imports, cell = given["cells"]
    kernel = manager(given)
    kernel.start_kernel(stdout=sys.stderr)
    try:
        client = kernel.client()
        client.start_channels()
        client.wait_for_ready(timeout=300)
        execute(client, imports)
        serve(lambda turn: execute(client, cell.replace("TURN", str(turn))))
    finally:
        kernel.shutdown_kernel()


if __name__ == "__main__":
    main()
