"""Compiling kernels with numba, into a cache that is safe to share."""

import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import numba
from filelock import FileLock
from numba.core import event
from platformdirs import user_cache_path

from misheard.fingerprint import fingerprint

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function, *, inline: str = "never") -> Function:
    """Compile a function to run without the GIL. It must not compute with infinities or NaN."""
    # numba notices an edit to a kernel's own file, but not to a kernel that it calls.
    numba.config.CACHE_DIR = str(_CACHE / fingerprint(function.__module__))
    return numba.njit(
        function, cache=True, nogil=True, fastmath=True, error_model="numpy", inline=inline
    )


def inlined_kernel(function: Function) -> Function:
    """Like `kernel`, for the body of an inner loop, where a call would cost more than the work."""
    return kernel(function, inline="always")


def _cache_folder() -> Path:
    """Pick a folder outside the installation, which may be read-only, as a node's home may be."""
    folder = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("misheard"))
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder if os.access(folder, os.W_OK) else Path(tempfile.mkdtemp(prefix="misheard-"))


class _CacheLock(event.Listener):
    """Let one process compile at a time: numba's index of cached code is not safe to race on."""

    def __init__(self) -> None:
        self.lock = FileLock(_CACHE / "lock")

    def on_start(self, _: event.Event) -> None:
        self.lock.acquire()

    def on_end(self, _: event.Event) -> None:
        self.lock.release()


_CACHE = _cache_folder()
event.register("numba:compiler_lock", _CacheLock())
