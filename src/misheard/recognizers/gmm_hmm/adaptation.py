"""Unsupervised adaptation of a sentence recognizer to each talker."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from misheard.acoustic.likelihood import Densities, densities
from misheard.acoustic.mixtures import Mixtures
from misheard.acoustic.mllr import Transform, estimate_transform
from misheard.acoustic.statistics import accumulate, exact_densities
from misheard.acoustic.storage import Weights
from misheard.recognizers.gmm_hmm.sentences import SentenceRecognizer
from misheard.runtime.parallel import map_in_order
from misheard.settings.gmm_hmm import Adaptation


class Adapted(NamedTuple):
    """One talker's model."""

    mixtures: Mixtures
    densities: Densities
    transform: Transform
    """The latest step that led here."""
    frames: int


def adapt(
    recognizer: SentenceRecognizer,
    weights: Weights,
    statics: Sequence[np.ndarray],
    talkers: Sequence[str],
    *,
    carried: Mapping[str, Adapted],
    settings: Adaptation,
) -> dict[str, Adapted]:
    """Decode a block with each talker's `carried` model, or the baseline, and adapt that to it."""
    before = {talker: carried.get(talker, recognizer.model) for talker in talkers}
    first_pass = recognizer.recognize(statics, weights, [before[t].densities for t in talkers])

    def adapt_one(talker: str) -> Adapted:
        own = [i for i, name in enumerate(talkers) if name == talker]
        frames = np.concatenate(
            [recognizer.model.frames(statics[i])[: len(first_pass[i].states)] for i in own]
        )
        states = np.concatenate([first_pass[i].states for i in own])
        statistics = accumulate(exact_densities(before[talker].mixtures), frames, states)
        transform = estimate_transform(before[talker].mixtures, statistics, settings)
        mixtures = transform.apply(before[talker].mixtures)
        return Adapted(mixtures, densities(mixtures), transform, len(frames))

    return dict(
        zip(before, map_in_order(adapt_one, before, threads=recognizer.threads), strict=True)
    )
