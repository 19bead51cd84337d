import numpy as np
import pytest
import soundfile
from praatio import textgrid
from reading_corpora import manifest, problems

WORDS = [(0, 0.3, "sil"), (0.3, 1, "Owls"), (1, 1.2, "sp"), (1.2, 2, "hunt"), (2, 3, "<p:>")]
PHONES = [(0.3, 0.6, "AW1"), (0.6, 1, "L")]
PHRASES = [(0.5, 1.5, 'Owls "hunt"'), (1.5, 2, "{LG}"), (2, 2.5, "Mice\nhide")]
WHOLE = [["a", "", "", "owls hunt"]]
PARTS = [["a_0.500", "0.5", "1.5", "owls hunt"], ["a_2.000", "2", "2.5", "mice hide"]]


@pytest.fixture(params=["long_textgrid", "short_textgrid"])
def save(request, tmp_path):
    def write(tiers, length_s=3):
        noise = np.random.default_rng(0).normal(0, 0.1, length_s * 16_000)
        soundfile.write(tmp_path / "a.wav", noise, 16_000)
        grid = textgrid.Textgrid()
        grid.addTier(textgrid.PointTier("tones", [(1, "H*")], 0, length_s))
        for name, intervals in tiers.items():
            grid.addTier(textgrid.IntervalTier(name, intervals, 0, length_s))
        grid.save(str(tmp_path / "a.TextGrid"), request.param, includeBlankSpaces=True)
        return tmp_path / "a.TextGrid"

    return write


def rows(path, **keys):
    found = manifest("folder", path.parent, **keys)
    return found[["utterance", "start_s", "end_s", "text"]].values.tolist()


@pytest.mark.parametrize(
    ("tiers", "keys", "expected"),
    [
        ({"phones": PHONES, "words": WORDS}, {}, WHOLE),
        ({"ann - words": WORDS, "ann - phones": PHONES}, {}, WHOLE),
        ({"ORT-MAU": WORDS, "KAN-MAU": PHONES, "MAU": PHONES}, {}, WHOLE),
        ({"Mary": WORDS, "John": []}, {}, WHOLE),
        ({"x": [(0, 1, "silence"), (1, 2, "owls"), (2, 3, "hunt")]}, {}, WHOLE),
        ({"x": [(1, 2, "spn"), (2, 3, "silence")]}, {}, [["a", "", "", "<noise> silence"]]),
        (
            {"words": WORDS, "sentence": [(0.3, 2, "Owls hunt.")]},
            {},
            [["a", "0.3", "2", "owls hunt"]],
        ),
        ({"speech": PHRASES, "notes": [(0, 1, "a door bangs")]}, {}, PARTS),
        ({"ann": WORDS, "bob": PHRASES}, {"tier": "bob"}, PARTS),
        ({"x": PHRASES[::2]}, {"intervals": "joined"}, [["a", "", "", "owls hunt mice hide"]]),
        (
            {"words": WORDS},
            {"intervals": "separate"},
            [["a_0.300", "0.3", "1", "owls"], ["a_1.200", "1.2", "2", "hunt"]],
        ),
    ],
)
def test_tiers_and_intervals(save, tiers, keys, expected):
    assert rows(save(tiers), **keys) == expected


def test_long_unlabelled_stretches_belong_to_no_utterance(save):
    assert rows(save({"words": WORDS}, 9)) == [["a", "0.3", "2", "owls hunt"]]
    found = rows(save({"words": [*WORDS, (7, 8, "mice")]}, 9))
    assert found == [["a_0.300", "0.3", "2", "owls hunt"], ["a_7.000", "7", "8", "mice"]]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_as_praat_and_windows_save_it(save, encoding):
    path = save({"mots": [(0, 1, "très"), (1, 3, "âgé")]})
    mark = "\ufeff" if encoding == "utf-16-be" else ""
    path.write_text(mark + path.read_text("utf-8").strip(), encoding, newline="\r\n")
    assert rows(path, language="fr") == [["a", "", "", "très âgé"]]


def test_a_plain_transcript_comes_first_unless_a_tier_is_named(save):
    path = save({"words": WORDS})
    path.with_suffix(".lab").write_text("mice hide")
    assert rows(path) == [["a", "", "", "mice hide"]]
    assert rows(path, tier="words") == WHOLE


@pytest.mark.parametrize(
    ("tiers", "keys", "message"),
    [
        ({"ann": WORDS, "bob": PHRASES}, {}, "tiers 'ann', 'bob'. Name the one"),
        ({"a - words": WORDS, "b - words": PHRASES}, {}, "corpus's `tier`"),
        ({"phones": PHONES}, {}, "tiers 'phones'"),
        ({"words": WORDS}, {"tier": "wrods"}, "tiers 'words'"),
        ({"words": []}, {}, "no labelled interval"),
    ],
)
def test_what_is_ambiguous_is_refused(save, tiers, keys, message):
    (problem,) = problems("folder", save(tiers).parent, **keys)
    assert "a.TextGrid" in problem and message in problem


def test_a_file_cut_short_never_loses_words_silently(save):
    path = save({"words": WORDS})
    text = path.read_text()
    for length in range(0, text.index("hunt") + 4, 7):
        path.write_text(text[:length])
        assert "a.TextGrid" in problems("folder", path.parent)[0]
