"""Choosing the grammar's scale and the word penalty on talkers who were held out of training."""

from collections.abc import Callable, Sequence
from itertools import chain, zip_longest

from misheard.acoustic.storage import Weights
from misheard.settings.gmm_hmm import Decoding
from misheard.training.corpus import Utterance

SCALES = (1, 2, 4, 6, 8, 10, 12, 15, 18, 22, 27, 33)
PENALTIES = (-40, -30, -20, -12, -6, 0, 6, 12, 20, 30, 40)
FIRST_GUESS = Weights(scale=10, word_penalty=0)
MAX_FRAMES = 60_000


def tuning_set(by_talker: Sequence[Sequence[Utterance]], size: int) -> list[Utterance]:
    """Take the talkers' utterances in turn, as long as their words fit a vocabulary of `size`."""
    chosen: list[Utterance] = []
    words: set[str] = set()
    frames = 0
    for utterance in filter(None, chain.from_iterable(zip_longest(*by_talker))):
        if frames < MAX_FRAMES and utterance.words and len(words.union(utterance.words)) <= size:
            chosen.append(utterance)
            words.update(utterance.words)
            frames += len(utterance.statics)
    return chosen


def tune(error_rate: Callable[[Weights], float], settings: Decoding) -> dict[Weights, float]:
    """Walk downhill along each weight that the settings leave open. Returns all that was tried.

    The first of the lowest entries is the choice.
    """
    given = settings.model_dump(include=set(Weights._fields), exclude_none=True)
    best = FIRST_GUESS._replace(**given)
    tried = {best: error_rate(best)}
    for name, values in zip(Weights._fields, (SCALES, PENALTIES), strict=True):
        if name in given:
            continue
        start = values.index(getattr(best, name))
        for onward in (values[start + 1 :], values[:start][::-1]):
            origin = best
            for value in onward:
                trial = best._replace(**{name: value})
                tried[trial] = error_rate(trial)
                if tried[trial] >= tried[best]:
                    break
                best = trial
            if best != origin:
                break
    return tried
