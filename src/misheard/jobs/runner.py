"""Running the job that a rule describes, in a process that ends with it."""

import gc
import inspect
import json
import logging
import os
import sys
import time
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TypedDict

from pydantic import validate_call

from misheard.errors import InputError
from misheard.files.writing import remove_partials
from misheard.jobs.receipts import Description, Receipts

ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}
"""Jobs share out their own work, and BLAS threads would make sums depend on the core count."""


class Request(TypedDict):
    job: Description
    outputs: dict[str, str]
    log: str
    threads: int


def import_job(function: str) -> ModuleType:
    """Import the module of a function such as `analysis.write_scores`."""
    # Imports make a million lasting objects, and scanning them is a fifth of a short job's time.
    gc.disable()
    module = import_module(f"misheard.jobs.{function.rpartition('.')[0]}")
    gc.freeze()
    gc.set_threshold(100_000)
    gc.enable()
    return module


def run(request: Request) -> bool:
    """Run a job and say whether it succeeded. All that it prints goes to its log."""
    with Path(request["log"]).open("w") as file:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(file.fileno(), stream.fileno())
    handler = _JobLog()
    log = logging.getLogger("misheard")
    log.setLevel(logging.INFO)
    log.addHandler(handler)

    start_s, job = time.perf_counter(), request["job"]
    log.info("%s on %d threads.", job["function"], request["threads"])
    try:
        receipts = Receipts(Path(job["receipts"]))
        receipts.void(job["key"])
        _call(request, threads=request["threads"], digest=receipts.digest(job))
        receipts.write(job["key"], job, list(request["outputs"].values()), handler.warnings)
    except (InputError, OSError) as error:
        log.error("%s", error)
        return False
    except Exception:
        log.exception("The job failed.")
        return False
    log.info("Took %.2f s, and %.2f s of CPU.", time.perf_counter() - start_s, time.process_time())
    return True


def _call(request: Request, **offered: object) -> None:
    """Call the function with the rule's outputs and its arguments, in the signature's types.

    It also gets those of the `offered` arguments for which it has a parameter.
    """
    name = request["job"]["function"]
    function = getattr(import_job(name), name.rpartition(".")[2])
    for path in request["outputs"].values():
        remove_partials(Path(path))
    arguments = request["job"]["arguments"] | request["outputs"]
    parameters = inspect.signature(function).parameters
    arguments |= {key: value for key, value in offered.items() if key in parameters}
    validate_call(function)(**arguments)


class _JobLog(logging.StreamHandler):
    """Marks warnings and errors, and keeps the warnings for the terminal."""

    def __init__(self) -> None:
        super().__init__()
        self.warnings: list[str] = []

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        if record.levelno == logging.WARNING:
            self.warnings.append(text)
        return f"{record.levelname.title()}: {text}" if record.levelno > logging.INFO else text


if __name__ == "__main__":
    sys.exit(not run(json.load(sys.stdin)))
