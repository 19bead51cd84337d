from pathlib import Path

import pytest
from reading_corpora import corpus

from misheard.corpora import synthetic_logatomes
from misheard.corpora.formats import corpus_problems, read_corpus
from misheard.corpora.logatomes import LOGATOMES
from misheard.corpora.synthesis import VOICES
from misheard.language import espeak, espeak_library
from misheard.language.vocabulary import commonest_words
from misheard.settings.base import Language

ENGLISH = Language()


def planned(format, language=ENGLISH, *, seed=1, **keys):
    table, problems = corpus_problems(corpus(format, **keys), language, seed=seed)
    assert problems == []
    return table


def test_sentences_are_laid_out_by_talker_and_vocabulary(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    keys = {"vocabularies": [20, 200], "sentences": 10}
    test, train = (planned("synthetic-sentences", part=part, **keys) for part in ("test", "train"))
    assert not set(test["speaker"]) & set(train["speaker"])
    assert set(test.groupby(["speaker", "vocabulary"]).size()) == {10}
    assert set(test["sex"]) == {"male", "female"}
    assert set(test["synthetic"]) == {"yes"} and "snr" not in test
    words = train.groupby("vocabulary")["text"].agg(lambda texts: set(" ".join(texts).split()))
    assert words["20"] == set(commonest_words(20, ENGLISH))
    assert words["200"] <= set(commonest_words(200, ENGLISH)) and len(words["200"]) > 180
    assert not test["text"].equals(
        planned("synthetic-sentences", part="test", seed=2, **keys)["text"]
    )
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("code", "common_word"), [("en", "the"), ("nl", "het")])
def test_the_samples_do_not_depend_on_the_number_of_threads(tmp_path, code, common_word):
    settings = corpus("synthetic-sentences", part="test", vocabularies=[5], sentences=2)
    recordings = []
    for threads in (1, 3):
        folder = tmp_path / str(threads)
        table = read_corpus(settings, Language(code=code), folder=folder, threads=threads)
        recordings.append([Path(path).read_bytes() for path in table["audio"]])
    assert recordings[0] == recordings[1]
    assert len(set(recordings[0])) == 2 * len(VOICES["test"])
    assert common_word in " ".join(table["text"]).split()


def test_every_voice_says_every_logatome_and_styles_take_turns():
    table = planned("synthetic-logatomes", part="train")
    assert set(table.groupby("speaker")["text"].nunique()) == {150}
    assert set(table.groupby(["text", "style"]).size()) == {2}


def test_styles_differ_in_pace(tmp_path):
    settings = corpus("synthetic-logatomes", part="test", voices="m3", styles=["fast", "slow"])
    table = read_corpus(settings, ENGLISH, folder=tmp_path)
    durations = table["duration_s"].astype(float).groupby(table["style"]).mean()
    assert durations["slow"] > 1.3 * durations["fast"]


def test_espeak_says_the_very_phones_of_each_logatome():
    espeak.check_voice("de")
    espeak_library._synthesize("")  # Only synthesis switches phoneme input on.
    ipa = {"E": "ɛ", "I": "ɪ", "O": "ɔ", "U": "ʊ", "S": "ʃ", "g": "ɡ", "a:": "ɑː"}
    ipa |= {vowel: f"{vowel}ː" for vowel in "eiou"}
    for logatome in LOGATOMES.values():
        said = espeak.phonemize(synthetic_logatomes.phoneme_input(logatome), "de")
        assert "".join(said).removesuffix("ə") == "".join(ipa.get(p, p) for p in logatome.phones)


def test_an_unknown_voice_is_a_problem():
    _, problems = corpus_problems(corpus("synthetic-logatomes", part="test", voices="bob"), ENGLISH)
    assert "no voice 'bob'" in problems[0]
