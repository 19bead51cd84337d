"""A digest of the code that a module computes with, so that no stale result is reused."""

import ast
import hashlib
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent


@cache
def fingerprint(module: str) -> str:
    """Digest a misheard module and all that it imports from the package, directly or not.

    Settings are left out: jobs are compared by their values, and a new option for one stage
    should not cost a retraining.
    """
    found: set[Path] = set()
    waiting = [module]
    while waiting:
        name = waiting.pop()
        path = _source(name)
        if path and path not in found and not name.startswith("misheard.settings"):
            found.add(path)
            waiting += _imports(path)
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(found))).hexdigest()[:16]


def _source(name: str) -> Path | None:
    package, *parts = name.split(".")
    stem = PACKAGE.joinpath(*parts)
    candidates = (stem.with_suffix(".py"), stem / "__init__.py") if package == "misheard" else ()
    return next((path for path in candidates if path.is_file()), None)


@cache
def _imports(path: Path) -> list[str]:
    names = []
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            names += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    return names
