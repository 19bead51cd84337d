"""Listeners' places in the balanced design.

Each listener has a rotation. The design repeats after `period` rotations, so with a period of 4,
rotations 1 and 5 fill the same place.
"""

from collections import Counter, defaultdict
from itertools import count
from sqlite3 import Connection
from typing import Any

_ROTATIONS = (
    "SELECT listener, rotation, set_aside FROM rotations JOIN people ON pseudonym = listener"
)


def free_rotation(connection: Connection, period: int) -> int:
    """Return a newcomer's rotation: the first unused one of a place that is least filled."""
    held = [row["rotation"] for row in connection.execute(_ROTATIONS) if not row["set_aside"]]
    filled, taken = Counter(rotation % period for rotation in held), set(held)
    least = min(filled.values()) if len(filled) == period else 0
    return next(one for one in count() if one not in taken and filled[one % period] == least)


def places(connection: Connection, period: int) -> dict[str, dict[str, Any]]:
    """Give each listener's `place` from 1, and in `doubles` the others who hold their rotation.

    A design that is the same for everyone has no places.
    """
    rows = connection.execute(_ROTATIONS).fetchall() if period > 1 else []
    holders = defaultdict(list)
    for row in rows:
        if not row["set_aside"]:
            holders[row["rotation"]].append(row["listener"])
    return {
        listener: {
            "place": rotation % period + 1,
            "doubles": [other for other in holders[rotation] if other != listener],
        }
        for listener, rotation, _ in rows
    }
