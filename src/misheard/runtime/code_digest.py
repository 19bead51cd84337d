"""A digest of the code that a module computes with, so that no stale result is reused."""

import ast
import hashlib
import sys
from collections.abc import Iterator
from functools import cache
from importlib import metadata
from pathlib import Path

PACKAGE = Path(__file__).parents[1]

_DISTRIBUTIONS = {"badwords": "badwords-py", "hunspell": "chunspell", "yaml": "pyyaml"}
_COMPUTE_NOTHING = {"misheard", "filelock", "platformdirs", "tqdm", *sys.stdlib_module_names}


@cache
def code_digest(module: str) -> str:
    """Digest a misheard module, all that it imports from the package, directly or not, and the
    versions of the libraries that those import. Comments, docstrings and layout do not count."""
    parts: dict[str, str] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if (library := name.partition(".")[0]) not in _COMPUTE_NOTHING:
            parts[library] = _version(library)
        elif name not in parts and (path := _source(PACKAGE, name)):
            parts[name], imports = _read(path)
            waiting += imports
    return hashlib.sha256(repr(sorted(parts.items())).encode()).hexdigest()[:16]


@cache
def _source(folder: Path, name: str) -> Path | None:
    package, *parts = name.split(".")
    stem = folder.joinpath(*parts)
    candidates = (stem.with_suffix(".py"), stem / "__init__.py") if package == "misheard" else ()
    return next((path for path in candidates if path.is_file()), None)


@cache
def _version(library: str) -> str:
    try:
        return metadata.version(_DISTRIBUTIONS.get(library, library))
    except metadata.PackageNotFoundError:
        return "absent"


@cache
def _read(path: Path) -> tuple[str, list[str]]:
    """Return a digest of a file's statements, and the names that it imports."""
    tree = ast.parse(path.read_bytes())
    for node in _statements(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = [statement for statement in node.body if not _is_docstring(statement)]
    return hashlib.sha256(ast.dump(tree).encode()).hexdigest(), imported_names(tree)


def imported_names(tree: ast.AST) -> list[str]:
    """List all that a module imports and that may be a module."""
    names = []
    for node in _statements(tree):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            names += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    return names


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """Like `ast.walk`, but without entering expressions, which are most of a tree."""
    yield node
    for block in ("body", "orelse", "finalbody", "handlers", "cases"):
        for statement in getattr(node, block, ()):
            yield from _statements(statement)


def _is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)
