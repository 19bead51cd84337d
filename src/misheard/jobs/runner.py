"""How a rule describes a job, and how the job is then run."""

import gc
import inspect
import logging
import os
import sys
import time
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

from pydantic import BaseModel, validate_call
from pydantic_core import to_jsonable_python

from misheard.errors import InputError
from misheard.files import remove_partials, stamp
from misheard.fingerprint import fingerprint
from misheard.layout import RESULTS


def job(function: str, *, watch: object = None, **settings: Any) -> dict[str, Any]:
    """Describe a call of `misheard.jobs.<function>` as the one `params` value of a rule.

    Snakemake reruns the job when this value changes: with its settings, with the user's files that
    they name, with the code that it computes with, or with `watch`, which is not passed on.
    """
    module, _ = function.rsplit(".", 1)
    return {
        "function": function,
        "settings": to_jsonable_python(settings),
        "files": stamp(path for path in _paths(settings) if _is_users_file(path)),
        "code": fingerprint(f"misheard.jobs.{module}"),
        "watch": watch,
    }


def made_files(settings: object) -> list[Path]:
    """List the files under `results/` that settings name, which a rule must have as input."""
    return [path for path in _paths(settings) if path.is_relative_to(RESULTS)]


def run(snakemake: Any) -> None:
    """Call a rule's function with its named inputs, its named outputs and its settings.

    Values take the types in the function's signature. An input named `needs` only orders jobs.
    """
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
    arguments = {**dict(snakemake.input.items()), **dict(snakemake.output.items())}
    arguments.pop("needs", None)
    if "threads" in inspect.signature(function).parameters:
        arguments["threads"] = snakemake.threads
    try:
        validate_call(function)(**arguments, **described["settings"])
    except InputError as error:
        log.error("Error: %s", error)
        sys.exit(f"Error: {error}")
    except Exception:
        log.exception("The job failed.")
        raise
    log.info("Took %.2f s, and %.2f s of CPU.", time.perf_counter() - start_s, time.process_time())
    gc.freeze()


def _is_users_file(path: Path) -> bool:
    return not path.is_relative_to(RESULTS) and not path.is_dir()


def _paths(value: object) -> Iterator[Path]:
    if isinstance(value, Path):
        yield value
    elif isinstance(value, BaseModel | dict):
        yield from _paths(list(dict(value).values()))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _paths(item)
