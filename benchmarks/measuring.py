"""The time and memory that child processes take."""

import resource
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil

POLL_S = 0.2


@contextmanager
def measured(row: dict[str, object]) -> Iterator[None]:
    """Put `wall_s`, `cpu_s` and `peak_mb` in a row, for the processes that run in the block.

    The peak is that of all of them together. This process's own work is not counted as CPU time.
    """
    peak_bytes, done = 0, threading.Event()

    def watch() -> None:
        nonlocal peak_bytes
        while not done.wait(POLL_S):
            with suppress(psutil.Error):
                children = psutil.Process().children(recursive=True)
                peak_bytes = max(peak_bytes, sum(child.memory_info().rss for child in children))

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    start_s, start_cpu_s = time.perf_counter(), _children_cpu_s()
    yield
    row["wall_s"] = round(time.perf_counter() - start_s, 2)
    row["cpu_s"] = round(_children_cpu_s() - start_cpu_s, 2)
    done.set()
    watcher.join()
    row["peak_mb"] = round(peak_bytes / 1e6)


def _children_cpu_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
