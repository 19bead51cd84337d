"""Listeners' places in the balanced design.

Each listener has a rotation. The design repeats after `period` rotations, so with a period of 4,
rotations 1 and 5 fill the same place.
"""

from collections import Counter
from itertools import count
from sqlite3 import Connection
from typing import Any

_ROTATIONS = (
    "SELECT listener, rotation, set_aside FROM rotations JOIN people ON pseudonym = listener"
)


def free_rotation(connection: Connection, period: int) -> int:
    """Return a newcomer's rotation: the first unused one of a place that is least filled."""
    held = [row["rotation"] for row in connection.execute(_ROTATIONS) if not row["set_aside"]]
    filled = Counter(rotation % period for rotation in held)
    least, taken = _least(filled, period), set(held)
    return next(one for one in count() if one not in taken and filled[one % period] == least)


def places(connection: Connection, period: int) -> dict[str, dict[str, Any]]:
    """Give each listener's `place` from 1, and name in `doubles` who else is in it if it has two
    listeners more than another place. For someone set aside, that is if they were brought back."""
    rows = connection.execute(_ROTATIONS).fetchall()
    filled = Counter(row["rotation"] % period for row in rows if not row["set_aside"])
    counted = {row["listener"]: row["rotation"] for row in rows if not row["set_aside"]}
    twins = Counter(counted.values())
    least, found = _least(filled, period), {}
    for listener, rotation, is_aside in rows if period > 1 else ():
        place = rotation % period
        is_doubled = twins[rotation] + is_aside > 1 and filled[place] + is_aside > least + 1
        others = (
            name for name, theirs in counted.items() if theirs == rotation and name != listener
        )
        found[listener] = {"place": place + 1, "doubles": list(others) if is_doubled else []}
    return found


def _least(filled: Counter[int], period: int) -> int:
    return min(filled.values()) if len(filled) == period else 0
