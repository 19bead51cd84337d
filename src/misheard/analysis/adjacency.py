"""Counting, response by response, how errors lie beside one another."""

from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np
import pandas as pd

from misheard.analysis.lexicon_baseline import DISTANCES, LexiconBaseline
from misheard.analysis.outcomes import Word, split_words, wrong_phones, wrong_words
from misheard.analysis.shuffling import SHUFFLES, shuffled_pairs
from misheard.seeds import generator


def tally_columns(name: str | int) -> list[str]:
    """Name the counts for one kind of pair, which is `within`, `across` or a distance.

    They are the pairs with both phones wrong, with the first wrong, with the second wrong, and all.
    """
    return [f"{count}_{name}" for count in ("both", "first", "second", "all")]


def with_adjacency(
    rows: pd.DataFrame, vocabularies: Mapping[str, Sequence[Word]], *, seed: int
) -> pd.DataFrame:
    """Add `blank`, `outcomes` (which phones are wrong), `wrong` (how many), the counts of
    `tally_columns`, and `lexicon_<distance>`: the wrong pairs that the lexicon alone would give.

    A response whose vocabulary is unknown is set against the largest.
    """
    sentences = [split_words(phones) for phones in rows["reference_phones"]]
    wrong = [
        np.array(wrong_phones(operations, sentence, split_words(response)), dtype=bool)
        for operations, sentence, response in zip(
            rows["word_ops"], sentences, rows["response_phones"], strict=True
        )
    ]
    counts = _tallies(sentences, wrong)

    largest = max(vocabularies, key=int)
    sizes = rows["vocabulary"].where(rows["vocabulary"].isin(list(vocabularies)), largest)
    expected = np.zeros((len(rows), len(DISTANCES)))
    for size, members in rows.groupby(sizes).indices.items():
        baseline = LexiconBaseline(
            {sentences[row] for row in members}, vocabularies[size], generator(seed, "snap", size)
        )
        expected[members] = [baseline.pairs(sentences[row], wrong[row].sum()) for row in members]
    counts |= {f"lexicon_{distance}": expected[:, distance - 1] for distance in DISTANCES}
    outcomes = pd.Series(wrong, rows.index, dtype=object)
    added = pd.DataFrame(counts, rows.index).assign(blank=rows["response"] == "", outcomes=outcomes)
    return pd.concat([rows, added], axis=1)


def shuffle_counts(rows: pd.DataFrame, *, seed: int) -> tuple[pd.DataFrame, np.ndarray]:
    """Shuffle the words of rows that `with_adjacency` has counted.

    Return each response's counts of word pairs and its means over the shuffles, and the total of
    wrong word pairs (1 + shuffles,), first as spoken.
    """
    counts = np.zeros((len(rows), 4))
    totals = np.zeros(1 + SHUFFLES, dtype=int)
    operations, outcomes = rows["word_ops"].to_numpy(), rows["outcomes"].to_numpy()
    for reference, members in rows.groupby("reference_phones").indices.items():
        sentence = split_words(reference)
        if len(sentence) < 2:
            continue
        words = np.array([wrong_words(operations[row]) for row in members])
        pairs = shuffled_pairs(sentence, words, words, seed=seed)
        totals += pairs.sum(axis=0)
        lengths = np.array([len(word) for word in sentence])
        phones = np.stack(outcomes[members])
        ends, starts = phones[:, lengths.cumsum() - 1], phones[:, lengths.cumsum() - lengths]
        across = shuffled_pairs(sentence, ends, starts, seed=seed)
        counts[members] = np.column_stack(
            [
                pairs[:, 0],
                pairs[:, 1:].mean(axis=1),
                words[:, :-1].sum(axis=1),
                across[:, 0] - across[:, 1:].mean(axis=1),
            ]
        )
    columns = ["both_words", "shuffled_words", "first_words", "unshuffled_across"]
    return pd.DataFrame(counts, columns=columns, index=rows.index), totals


def _tallies(
    sentences: list[tuple[Word, ...]], outcomes: list[np.ndarray]
) -> dict[str, np.ndarray]:
    """Count over all responses at once, laid end to end."""
    wrong = np.concatenate([np.zeros(0, dtype=bool), *outcomes])
    response = np.repeat(np.arange(len(outcomes)), [len(phones) for phones in outcomes])
    lengths = [len(word) for word in chain(*sentences)]
    word = np.repeat(np.arange(len(lengths)), lengths)

    def count(chosen: np.ndarray) -> np.ndarray:
        return np.bincount(response[: len(chosen)][chosen], minlength=len(outcomes))

    def tally(name: str | int, distance: int, chosen: np.ndarray) -> dict[str, np.ndarray]:
        first, second = chosen & wrong[:-distance], chosen & wrong[distance:]
        masks = (first & second, first, second, chosen)
        return dict(zip(tally_columns(name), map(count, masks), strict=True))

    counts = {"wrong": count(wrong)}
    for distance in DISTANCES:
        counts |= tally(distance, distance, response[:-distance] == response[distance:])
    same_word = word[:-1] == word[1:]
    counts |= tally("within", 1, same_word)
    return counts | tally("across", 1, ~same_word & (response[:-1] == response[1:]))
