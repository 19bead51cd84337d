from itertools import groupby, product

import numpy as np
import pytest

from misheard.recognizers.pretrained.audio import pieces
from misheard.recognizers.pretrained.ctc import spell
from misheard.recognizers.pretrained.letter_tree import LetterTree
from misheard.recognizers.pretrained.whisper import runs_away

TOKENS = "_ ab"
WORDS = ["a", "ab", "aa", "bab"]
FRAMES = 7


@pytest.fixture(scope="module")
def allowed():
    """Every path of tokens that spells only words of the vocabulary, with those words."""
    spelled = {
        path: "".join(TOKENS[token] for token, _ in groupby(path)).replace("_", "").split()
        for path in product(range(len(TOKENS)), repeat=FRAMES)
    }
    return {path: words for path, words in spelled.items() if set(words) <= set(WORDS)}


@pytest.mark.parametrize("seed", range(20))
def test_the_search_held_to_a_vocabulary_matches_brute_force(allowed, seed):
    logits = np.random.default_rng(seed).normal(0, 2, (FRAMES, len(TOKENS))).astype(np.float32)
    best = logits[np.arange(FRAMES), np.array(list(allowed))].sum(axis=1).argmax()
    tree = LetterTree({word: list(map(TOKENS.index, word)) for word in WORDS}, blank=0, space=1)
    assert tree.best_words(logits) == list(allowed.values())[best]


def test_words_are_spelled_in_the_models_case_or_not_at_all():
    assert spell("ab", {"A": 1, "B": 2}) == [1, 2]
    assert spell("aé", {"A": 1, "B": 2}) is None


def test_long_audio_is_cut_at_its_pauses():
    samples = np.random.default_rng(0).normal(0, 500, 50 * 16_000).astype(np.int16)
    samples[22 * 16_000 : round(22.2 * 16_000)] = 0
    assert [len(piece) / 16_000 for piece in pieces(samples)] == pytest.approx([22.1, 27.9], 0.001)


def test_a_loop_is_flagged_and_a_sentence_is_not():
    assert runs_away("I'm not going to do it. " * 12)
    assert not runs_away("No, no, no, said the little fir tree, and it went on growing all summer.")
