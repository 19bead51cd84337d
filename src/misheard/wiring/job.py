"""A job, described so fully that any change to what it would compute changes the description."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from misheard.files.layout import Layout
from misheard.jobs.receipts import Description
from misheard.runtime.code_digest import code_digest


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
        inputs = list(paths_in(self.inputs))
        named = (path for path in paths_in(self.settings) if path not in inputs)
        return to_jsonable_python(
            {
                "function": self.function,
                "settings": self.settings,
                "inputs": inputs,
                "files": {str(path): _content(path) for path in named if path.is_file()},
                "code": code_digest(f"misheard.jobs.{self.function.rpartition('.')[0]}"),
                "watch": self.watch,
                "receipts": layout.receipts,
                "key": key,
            }
        )


def job_key(rule: str, wildcards: Mapping[str, str]) -> str:
    """Name a job, as in `collect/null-grammar`."""
    return "/".join([rule, *wildcards.values()])


def paths_in(value: object) -> Iterator[Path]:
    if isinstance(value, Path):
        yield value
    elif isinstance(value, BaseModel | dict):
        yield from paths_in(list(dict(value).values()))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from paths_in(item)


def _content(path: Path) -> str:
    status = path.stat()
    return _digest(path.absolute(), status.st_size, status.st_mtime_ns)


@cache
def _digest(path: Path, *_: int) -> str:
    """Read a file once for all the jobs that name it, unless its size or time changes."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
