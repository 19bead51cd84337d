import numpy as np
import pandas as pd
import pytest
from planted_models import LEXICON, deaf_to_deltas, random_model, say

from misheard.acoustic.storage import Weights
from misheard.corpora.wsj_transcripts import spoken_words
from misheard.errors import InputError
from misheard.language.arpa import read_arpa
from misheard.language.vocabulary import read_word_list
from misheard.recognizers.gmm_hmm.adaptation import adapt
from misheard.recognizers.gmm_hmm.closed_set import alternatives, choose, refuse_untrained_sets
from misheard.recognizers.gmm_hmm.fit import refuse_untrained_words, with_stand_ins
from misheard.recognizers.gmm_hmm.sentences import SentenceRecognizer
from misheard.recognizers.gmm_hmm.tuning import tune, tuning_set
from misheard.settings.base import Language
from misheard.settings.gmm_hmm import Adaptation, Decoding
from misheard.training.corpus import Utterance

WORDS = {word: LEXICON[word][:1] for word in ("ab", "bc", "cab")}
WEIGHTS = Weights(1, 0)


def planted(spread, *, shift=0.0, sentences=30):
    """A model of planted statics that expects nothing of their deltas, and speech to match."""
    rng = np.random.default_rng(0)
    model = random_model(rng, most=1, spread=spread)
    texts = [rng.choice(list(WORDS), 4).tolist() for _ in range(sentences)]
    statics = [say(rng, model, words)[0] + np.float32(shift) for words in texts]
    return deaf_to_deltas(rng, model), texts, statics


def test_search_errors_are_blamed_on_pruning_and_only_on_it():
    model, texts, statics = planted(0.25)

    def run(**settings):
        recognizer = SentenceRecognizer(model, WORDS, None, Decoding(**settings), threads=2)
        found = recognizer.recognize(statics, WEIGHTS)
        wrong = sum(one.words != words for one, words in zip(found, texts, strict=True))
        return wrong, sum(recognizer.search_errors(statics, texts, found, WEIGHTS))

    wrong, pruned = run(beam=1e4)
    assert wrong > 5
    assert pruned == 0
    assert run(max_active=2)[1] > 15


@pytest.mark.parametrize(
    "entry", ["M.'S", "A.'S", "U.S.", "U.S.'S", "WELL-KNOWN", "MR.", "'EM", "&AMPERSAND"]
)
def test_an_entry_of_wsjs_word_list_and_bigram_is_answered_as_transcribed(tmp_path, entry):
    unigrams = "".join(f"-0.5 {word}\n" for word in ("<s>", "</s>", "PLUM", entry))
    (tmp_path / "arpa").write_text(f"\\data\\\nngram 1=4\n\\1-grams:\n{unigrams}\\end\\\n")
    (tmp_path / "list").write_text(f"PLUM\n{entry}\n")
    words = read_word_list(tmp_path / "list", Language())
    lexicon = dict(zip(words, WORDS.values(), strict=False))
    said = spoken_words(f"Plum {entry} plum".replace(".", r"\.").replace("'", r"\'")).split()

    model = planted(3)[0]
    rng = np.random.default_rng(1)
    # An entry is one word of the grammar, so its inner phones are not at a word's edge.
    whole = {"entry": [sum((lexicon[word][0] for word in said[1:-1]), ())]}
    frames = say(
        rng,
        random_model(np.random.default_rng(0), most=1, spread=3),
        ["plum", "entry", "plum"],
        lexicon | whole,
    )[0]
    bigram = read_arpa(tmp_path / "arpa")
    recognizer = SentenceRecognizer(model, lexicon, bigram, Decoding(), threads=1)
    assert recognizer.recognize([frames], WEIGHTS)[0].words == said


def test_adaptation_is_per_talker_and_carries_over():
    model, _, statics = planted(2, shift=1.5)
    talkers = ["up", "down"] * 15
    statics = [one - 3 * (talker == "down") for one, talker in zip(statics, talkers, strict=True)]
    recognizer = SentenceRecognizer(model, WORDS, None, Decoding(), threads=1)
    first = adapt(recognizer, WEIGHTS, statics, talkers, carried={}, settings=Adaptation())
    for talker, shift in (("up", 1.5), ("down", -1.5)):
        moved = first[talker].mixtures.means - model.mixtures.means
        assert moved[:, :13].mean() == pytest.approx(shift, abs=0.2)
    second = adapt(
        recognizer, WEIGHTS, [statics[0][:20]], ["up"], carried=first, settings=Adaptation()
    )
    assert second["up"].transform.shape == "none"
    assert np.array_equal(second["up"].mixtures.means, first["up"].mixtures.means)


@pytest.mark.parametrize("best", [Weights(4, 12), Weights(18, -20), Weights(10, 0)])
def test_tuning_finds_a_planted_minimum_and_keeps_what_is_given(best):
    def error_rate(weights):
        return abs(weights.scale - best.scale) + abs(weights.word_penalty - best.word_penalty)

    for settings, expected in ((Decoding(), best), (Decoding(scale=7), best._replace(scale=7))):
        tried = tune(error_rate, settings)
        assert min(tried, key=tried.get) == expected


def test_the_tuning_set_alternates_talkers_and_fits_the_vocabulary():
    def said(*texts):
        return [Utterance(text, text.split(), np.zeros((9, 13))) for text in texts]

    chosen = tuning_set([said("a b", "e f g", "a"), said("c")], 4)
    assert [utterance.name for utterance in chosen] == ["a b", "c", "a"]


def test_a_closed_set_picks_its_item_or_nothing_if_too_short():
    model, _, _ = planted(2)
    speaker = random_model(np.random.default_rng(0), most=1, spread=2)
    statics = [say(np.random.default_rng(1), speaker, [word])[0] for word in WORDS]
    assert choose(model, WORDS, [*statics, statics[0][:4]]) == [*WORDS, ""]


def test_closed_sets_without_training_are_named():
    manifest = pd.DataFrame(
        {"closed_set": ["d", "d"], "target": ["E", "e"], "phones": ["d E d", "d e d"]}
    )
    with pytest.raises(InputError, match="closed sets 'd'"):
        refuse_untrained_sets(alternatives(manifest), {"D": {"d", "e", "E"}})
    with pytest.raises(InputError, match=r"'d' has no training examples of the phones 'E'"):
        refuse_untrained_sets(alternatives(manifest), {"d": {"d", "e"}})


def test_an_untrained_phone_is_refused_unless_it_is_a_rare_generated_one():
    lexicon = {f"w{i}": [("AA",)] for i in range(30)} | {"otter": [("AA", "DX")]}
    with pytest.raises(InputError, match=r"'DX'.*'otter'"):
        refuse_untrained_words(lexicon, {"AA"}, strict=True)
    with pytest.raises(InputError, match="'AA'"):
        refuse_untrained_words(lexicon, {"DX"}, strict=False)
    assert "'otter'" in refuse_untrained_words(lexicon, {"AA"}, strict=False)
    assert with_stand_ins(lexicon, {"AA"})["otter"] == [("AA", "<unk>")]


def test_two_targets_that_sound_alike_are_refused():
    items = pd.DataFrame({"closed_set": "h_d", "target": ["ah", "aw"], "phones": "h a d"})
    with pytest.raises(InputError, match="'ah' and 'aw' of the closed set 'h_d'"):
        alternatives(items)
