import math
from pathlib import Path

import pytest

from misheard.errors import InputError
from misheard.language.arpa import read_arpa

INPUTS = Path(__file__).parents[1] / "inputs" / "arpa"
PLAIN = (INPUTS / "plain.arpa").read_text()


@pytest.mark.parametrize(
    "name",
    [
        "plain.arpa",
        "preamble.arpa",
        "padded.arpa",
        "gzip.arpa.gz",
        "compress.z",
        "compress-renamed.gz",
    ],
)
def test_sentence_probabilities(name):
    model = read_arpa(INPUTS / name)
    for text, log10 in {
        "owls hunt mice": -1.3006,
        "mice hunt owls": -3.7447,
        "hunt": -1.4437,
    }.items():
        assert model.log_probability(text.split()) / math.log(10) == pytest.approx(log10, abs=1e-4)
    assert model.log_probability(["voles"]) == -math.inf


def test_entries_that_become_one_word_pool_their_probability(tmp_path):
    (tmp_path / "model").write_text(PLAIN.replace("owls", "OWLS").replace("hunt", "OWLS."))
    model, apart = read_arpa(tmp_path / "model"), read_arpa(INPUTS / "plain.arpa")
    assert set(model.unigrams) == {"<s>", "</s>", "owls", "mice"}
    either = sum(math.exp(apart.log_conditional(word, "<s>")) for word in ("owls", "hunt"))
    assert math.exp(model.log_conditional("owls", "<s>")) == pytest.approx(either)
    after = [math.exp(model.log_conditional(word, "owls")) for word in model.unigrams]
    assert sum(after) == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ((INPUTS / "truncated.arpa").read_bytes(), "declares 4 2-grams, but 2 were found"),
        ((INPUTS / "gzip.arpa.gz").read_bytes()[:60], "cannot be unpacked"),
        (PLAIN.replace("2=4", "2=4\nngram 3=1").encode(), "order 3"),
        (PLAIN.replace("\\end\\", "").encode(), "cut short"),
        (PLAIN.replace("hunt mice", "hunt voles").encode(), "line 15"),
        (b"owls\nhunt\n", "not an ARPA model"),
    ],
    ids=["truncated", "gzip", "trigram", "no end", "unknown word", "word list"],
)
def test_refusals(tmp_path, data, message):
    (tmp_path / "model").write_bytes(data)
    with pytest.raises(InputError, match=message):
        read_arpa(tmp_path / "model")
