"""A study with a language model of its own, and nothing else set."""

import pytest
from fake_corpora import WORDS


@pytest.mark.slow
def test_a_bigram_brings_the_one_vocabulary_and_its_homophones_are_named(workspace):
    entries = ["<s>", "</s>", *WORDS, "o", "oh"]
    unigrams = "".join(f"-1.6 {entry.upper()}\n" for entry in entries)
    arpa = f"\\data\\\nngram 1={len(entries)}\n\\1-grams:\n{unigrams}\\end\\\n"
    (workspace.folder / "flat.arpa").write_text(arpa)
    experiment = workspace.config["experiments"]["null-grammar"]
    experiment["bigram"] = "flat.arpa"
    del experiment["vocabularies"]
    del workspace.config["recognizers"]["triphone"]["training"]

    status, printed = workspace.attempt(workspace.command())
    assert status == 0, printed
    assert "'o/oh'" in printed
    size = len(entries) - 2
    assert set(workspace.table("null-grammar/scores.tsv")["vocabulary"]) == {str(size)}
    assert workspace.rates("null-grammar", "triphone")["quiet", "none", "original"] < 25
    assert f"a bigram over {size} words" in (workspace.results / "report.html").read_text("utf-8")
