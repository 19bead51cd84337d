"""Writing files whole or not at all, and noticing when they change."""

import glob
import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, which becomes `path` only if the block ends."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".partial-{os.getpid()}-{path.name}")
    try:
        yield partial
        partial.replace(path)
    except OSError as error:
        # A full disk names no file, and the scratch file's name would mean nothing to the user.
        if error.errno and error.filename in (None, str(partial)):
            raise OSError(error.errno, error.strerror, str(path)) from None
        raise
    finally:
        partial.unlink(missing_ok=True)


def remove_partials(path: Path) -> None:
    """Delete what killed writers of a file have left."""
    for partial in path.parent.glob(f".partial-*-{glob.escape(path.name)}"):
        if partial.name.split("-", 2)[2] == path.name:
            partial.unlink(missing_ok=True)


def stamp(paths: Iterable[Path]) -> str:
    """Digest the names, sizes and times of files, which is far quicker than reading them."""
    digest = hashlib.sha256()
    for path in sorted(paths):
        status = path.stat() if path.exists() else None
        digest.update(repr((str(path), status and (status.st_size, status.st_mtime_ns))).encode())
    return digest.hexdigest()[:16]
