"""Phrases with which the report, and whatever describes itself in it, count and list things."""

from collections.abc import Iterable, Sequence

from misheard.settings.base import OWN, QUIET


def counted(count: float, noun: str) -> str:
    return f"{count:,.0f} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[str], *, most: int = 12) -> str:
    """Such as `a, b and c`."""
    parts = list(items)
    if len(parts) > most:
        parts = [*parts[: most - 1], f"{len(parts) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def listed_snrs(snrs: Sequence[str]) -> str:
    """Such as `quiet, 10 dB and −5 dB`."""
    named = {QUIET: QUIET, OWN: "each utterance's own SNR"}
    names = (named.get(snr, f"{snr.replace('-', '−')} dB") for snr in snrs)
    return listed(names, most=len(snrs))
