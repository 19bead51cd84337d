"""What each result was made from, kept beside the results.

Snakemake keeps that in `.snakemake/`, which copies of a folder often lack. It then goes by the
times of files alone, and takes stale results for fresh ones.
"""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from misheard.files.writing import whole_file

Description = dict[str, Any]
"""All that decides a job's outputs: its function, settings, code and the paths of its inputs."""


class Receipts:
    """A JSON file for each finished job of a study, named by the job's key."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def described(self, key: str) -> Description | None:
        """Return the description that a job last finished with."""
        return self._read(self._path(key)).get("job")

    def is_current(self, key: str, job: Description) -> bool:
        return self._read(self._path(key)).get("digest") == self.digest(job)

    def warnings(self, key: str) -> list[str]:
        return self._read(self._path(key)).get("warnings", [])

    def write(
        self, key: str, job: Description, outputs: list[str], warnings: Sequence[str] = ()
    ) -> None:
        made = {"digest": self.digest(job), "outputs": outputs, "warnings": warnings}
        self._save(key, made | {"job": job})

    def void(self, key: str) -> None:
        """Vouch no longer for the outputs of a job that is about to replace them."""
        if job := self.described(key):
            self._save(key, {"job": job})

    def digest(self, job: Description) -> str:
        """Digest a description and, through their receipts, those of all jobs before it."""
        sources = [self._digests_by_output.get(path) for path in job["inputs"]]
        return hashlib.sha256(json.dumps([job, sources], sort_keys=True).encode()).hexdigest()[:16]

    @cached_property
    def _digests_by_output(self) -> dict[str, str]:
        receipts = map(self._read, sorted(self._folder.rglob("[!.]*.json")))
        return {path: one["digest"] for one in receipts for path in one.get("outputs", [])}

    def _path(self, key: str) -> Path:
        return self._folder / f"{key}.json"

    def _save(self, key: str, receipt: dict[str, Any]) -> None:
        with whole_file(self._path(key)) as partial:
            partial.write_text(json.dumps(receipt, indent=1), encoding="utf-8")

    @staticmethod
    def _read(path: Path) -> dict[str, Any]:
        # A receipt that is absent or damaged only costs a rerun.
        with suppress(OSError, ValueError):
            return json.loads(path.read_bytes())
        return {}
