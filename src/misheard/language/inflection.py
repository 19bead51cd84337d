"""The other forms of an English word, from LemmInflect's dictionary.

A rule on endings would take `as` for the plural of `a` and `bed` for the past of `be`, and would
miss `mice` and `ran`.
"""

from collections.abc import Iterator


def other_numbers(word: str) -> set[str]:
    """Return a noun's plural or singular, and the form of a verb that goes with the other one."""
    return {
        *_counterparts(word, "NOUN", ["NN"], ["NNS"]),
        *_counterparts(word, "VERB", ["VBZ"], ["VBP"]),
    }


def other_tenses(word: str) -> set[str]:
    """Return a verb's past forms for a present one, and all its tenses for a past one."""
    return {
        *_counterparts(word, "VERB", ["VB", "VBP", "VBZ"], ["VBD", "VBN"]),
        *_counterparts(word, "VERB", ["VBD"], ["VBN"]),
    }


def _counterparts(word: str, word_class: str, one: list[str], other: list[str]) -> Iterator[str]:
    """Yield the forms with the `other` Penn Treebank tags if the word has `one`, and vice versa."""
    import lemminflect  # Slow to import, and only these rules need it.

    for lemma in lemminflect.getAllLemmas(word, word_class).get(word_class, ()):
        forms = lemminflect.getAllInflections(lemma, word_class)
        for own, opposite in ((one, other), (other, one)):
            if any(word in forms.get(tag, ()) for tag in own):
                yield from (form for tag in opposite for form in forms.get(tag, ()))
