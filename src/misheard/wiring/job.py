"""A job, described so fully that any change to what it would compute changes the description."""

import hashlib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from misheard.files.layout import Layout, Result
from misheard.jobs.receipts import Description
from misheard.runtime.code_digest import code_digest
from misheard.settings.base import Settings, parts_of, paths_in


class Job:
    """A call of `misheard.jobs.<function>` with the rule's outputs and these arguments.

    The `Result` paths among them are its inputs. Any other file that they name is the user's, and
    its content is watched, as is `watch`, which is not passed on.
    """

    def __init__(self, function: str, *, watch: object = None, **arguments: Any) -> None:
        self.function, self.arguments, self.watch = function, arguments, watch

    def describe(self, layout: Layout, key: str) -> Description:
        paths = dict.fromkeys(paths_in([self.arguments, self.watch]))
        inputs = [path for path in paths if isinstance(path, Result)]
        # Steps and recognizers are found by name, so no import leads to their code.
        modules = {type(x).__module__ for x in parts_of(self.arguments) if isinstance(x, Settings)}
        modules.add(f"misheard.jobs.{self.function.rpartition('.')[0]}")
        return to_jsonable_python(
            {
                **vars(self),
                "inputs": [str(path) for path in inputs],
                "files": {str(p): _content(p) for p in paths if p not in inputs and p.is_file()},
                "code": {name: code_digest(name) for name in sorted(modules)},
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
