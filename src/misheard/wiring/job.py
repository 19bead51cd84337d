"""A job, described so fully that any change to what it would compute changes the description."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from misheard.files.layout import Layout
from misheard.jobs.receipts import Description
from misheard.runtime.code_digest import code_digest
from misheard.settings.base import Settings, parts_of, paths_in


@dataclass(frozen=True)
class Job:
    """A call of `misheard.jobs.<function>` with the rule's outputs, these inputs and settings."""

    function: str
    inputs: Mapping[str, Any] = field(default_factory=dict)
    """The results of other jobs, each a path or a list of them. `needs` is not passed on."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """Any other file that they name is the user's, and its content is watched."""
    watch: object = None
    """Anything else that the result depends on."""

    def describe(self, layout: Layout, key: str) -> Description:
        inputs = paths_in(self.inputs)
        named = (path for path in paths_in(self.settings) if path not in inputs)
        # Steps and recognizers are found by name, so no import leads to their code.
        modules = {
            type(one).__module__ for one in parts_of(self.settings) if isinstance(one, Settings)
        }
        modules.add(f"misheard.jobs.{self.function.rpartition('.')[0]}")
        return to_jsonable_python(
            {
                "function": self.function,
                "settings": self.settings,
                "inputs": inputs,
                "files": {str(path): _content(path) for path in named if path.is_file()},
                "code": {name: code_digest(name) for name in sorted(modules)},
                "watch": self.watch,
                "receipts": layout.receipts,
                "key": key,
            }
        )


def job_key(rule: str, wildcards: Mapping[str, str]) -> str:
    """Name a job, as in `collect/null-grammar`."""
    return "/".join([rule, *wildcards.values()])


def _content(path: Path) -> str:
    status = path.stat()
    return _digest(path.absolute(), status.st_size, status.st_mtime_ns)


@cache
def _digest(path: Path, *_: int) -> str:
    """Read a file once for all the jobs that name it, unless its size or time changes."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
