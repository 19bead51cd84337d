"""What the rule files ask of the wiring, in the form that Snakemake wants."""

import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from snakemake.io import ancient

from misheard.errors import InputError
from misheard.jobs.receipts import Description, Receipts
from misheard.study.definition import Study
from misheard.wiring.job import Job, job_key

Wiring = Callable[..., Job]
Wildcards = Mapping[str, str]

CLOCK = Path(".snakemake/misheard-clock")
"""Rewritten by every run, so that it is newer than any result."""


class Planner:
    def __init__(
        self, study: Study, *, is_main_process: bool, on_planning: Callable[[], None] = lambda: None
    ) -> None:
        self._study, self._on_planning = study, on_planning
        self._receipts = Receipts(study.layout.receipts)
        self._planned: dict[str, Description] = {}
        self._due: dict[str, str] = {}
        """The function of each job whose receipt does not fit."""
        if is_main_process:
            CLOCK.parent.mkdir(exist_ok=True)
            CLOCK.write_text(str(time.time_ns()), encoding="utf-8")

    def inputs(self, wiring: Wiring) -> Any:
        """Return a rule's `input`. The clock among it makes a job run unless its receipt fits."""

        def find(wildcards: Wildcards) -> list[Any]:
            self._on_planning()
            job = self._describe(wiring, wildcards)
            is_current = self._receipts.is_current(job["key"], job)
            if not is_current:
                self._due[job["key"]] = job["function"]
            return [*job["inputs"], ancient(str(CLOCK)) if is_current else str(CLOCK)]

        return find

    def params(self, wiring: Wiring) -> Callable[[Wildcards], Description]:
        """Return a rule's one parameter, which `misheard.jobs.runner` runs."""
        return lambda wildcards: self._describe(wiring, wildcards)

    def functions(self) -> list[str]:
        """Name the functions of the jobs that are due, the earliest first."""
        return list(dict.fromkeys(reversed(self._due.values())))

    def count_due(self, function: str) -> int:
        return list(self._due.values()).count(function)

    def count_like(self, wiring: Wiring, wildcards: Wildcards) -> int:
        """Count the jobs that are due to call the same function as this one."""
        return self.count_due(self._describe(wiring, wildcards)["function"])

    def _describe(self, wiring: Wiring, wildcards: Wildcards) -> Description:
        named = dict(sorted(wildcards.items()))
        key = job_key(wiring.__name__, named)
        if key not in self._planned:
            try:
                job = wiring(self._study, **named)
            except InputError as error:
                # Snakemake would wrap any other exception in a traceback.
                sys.exit(f"Error: {error}")
            self._planned[key] = job.describe(self._study.layout, key)
        return self._planned[key]
