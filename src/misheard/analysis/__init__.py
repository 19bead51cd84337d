"""What the responses show: rates, intervals, propagation, confusions and thresholds."""

from misheard.tables.declared import read_declared

__all__ = ["read_declared"]
