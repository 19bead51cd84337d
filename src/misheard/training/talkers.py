"""Which training talkers are kept back for tuning."""

from collections.abc import Iterable


def held_out_talkers(talkers: Iterable[str], share: float) -> set[str]:
    """Pick a share of the talkers, evenly spaced by name: at least one, and never all."""
    names = sorted(set(talkers))
    count = min(max(round(share * len(names)), share > 0), len(names) - 1)
    return {names[(2 * i + 1) * len(names) // (2 * count)] for i in range(count)}
