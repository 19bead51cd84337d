"""Limiting how often one network address may do something. Addresses are kept only in memory."""

import ipaddress
import time
from collections import deque


class RateLimit:
    """Its callers must take turns."""

    def __init__(self, most: int, *, window_s: float) -> None:
        self._most, self._window_s = most, window_s
        self._recent: deque[tuple[float, str]] = deque()

    def admits(self, address: str) -> bool:
        """Count an attempt, unless its address has had its share of the last window."""
        now_s, client = time.monotonic(), _client(address)
        while self._recent and self._recent[0][0] <= now_s - self._window_s:
            self._recent.popleft()
        if sum(other == client for _, other in self._recent) >= self._most:
            return False
        self._recent.append((now_s, client))
        return True


def _client(address: str) -> str:
    """One IPv6 connection has a whole network of 64 bits to choose addresses from."""
    try:
        long = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    return str(long.ipv4_mapped or ipaddress.IPv6Network((int(long), 64), strict=False))
