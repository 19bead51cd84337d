"""What can be wrong with a recording."""

import numpy as np
from numpy.typing import NDArray

FRAME_S = 0.02
SHORTEST_SPEECH_S = 0.3
CLIPPING_LEVEL = 0.99
EMPTY_DB = -80
FAINTEST_SPEECH_DB = -45
LEAST_RANGE_DB = 15


def take_problem(samples: NDArray[np.float32], sample_rate_hz: int) -> str:
    """Return `empty`, `clipped`, `silent` or nothing for samples (samples,) with full scale 1.

    A take is silent unless some of it, longer than a key's click, is loud enough and stands out
    from its background.
    """
    frame = round(FRAME_S * sample_rate_hz)
    frames = samples[: len(samples) // frame * frame].reshape(-1, frame)
    levels_db = np.sort(10 * np.log10(frames.var(axis=1) + 1e-12))
    speech_frames = round(SHORTEST_SPEECH_S / FRAME_S)
    if len(levels_db) < speech_frames or levels_db[-1] < EMPTY_DB:
        return "empty"
    if np.abs(samples).max() >= CLIPPING_LEVEL:
        return "clipped"
    speech_db, background_db = levels_db[-speech_frames], np.percentile(levels_db, 5)
    return "silent" if speech_db < max(FAINTEST_SPEECH_DB, background_db + LEAST_RANGE_DB) else ""
