"""Running the job that a rule describes."""

import gc
import inspect
import logging
import os
import sys
import time
from importlib import import_module
from pathlib import Path
from typing import Any

from pydantic import validate_call

from misheard.errors import InputError
from misheard.files.writing import remove_partials
from misheard.jobs.receipts import Receipts


def run(snakemake: Any) -> None:
    """Call a job's function with its rule's outputs and its arguments, in the signature's types."""
    start_s = time.perf_counter()
    # Jobs share out their own work, and BLAS threads would make sums depend on the core count.
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
    log = logging.getLogger("misheard")
    log.setLevel(logging.INFO)
    log.addHandler(logging.FileHandler(snakemake.log[0], mode="w", encoding="utf-8"))

    described = snakemake.params.job
    module, name = described["function"].rsplit(".", 1)
    log.info("%s on %d threads.", described["function"], snakemake.threads)
    for path in snakemake.output:
        remove_partials(Path(path))
    # Imports make a million lasting objects, and scanning them is a fifth of a short job's time.
    gc.disable()
    function = getattr(import_module(f"misheard.jobs.{module}"), name)
    gc.freeze()
    gc.set_threshold(100_000)
    gc.enable()
    arguments = {**described["arguments"], **dict(snakemake.output.items())}
    receipts, key = Receipts(Path(described["receipts"])), described["key"]
    receipts.void(key)
    if "threads" in inspect.signature(function).parameters:
        arguments["threads"] = snakemake.threads
    try:
        validate_call(function)(**arguments)
    except (InputError, OSError) as error:
        log.error("Error: %s", error)
        sys.exit(f"Error: {error}")
    except Exception:
        log.exception("The job failed.")
        raise
    receipts.write(key, described, list(snakemake.output))
    log.info("Took %.2f s, and %.2f s of CPU.", time.perf_counter() - start_s, time.process_time())
    gc.freeze()
