"""Collecting everyone's responses to an experiment, and scoring them."""

import logging
from collections import Counter
from pathlib import Path

import pandas as pd

from misheard.language.lexicon import Lexicon, read_lexicon, write_lexicon
from misheard.language.pronunciation import Pronouncer, require_pronounced
from misheard.listening.store import read_answers
from misheard.scoring.answers import score_answers, with_nearest_readings
from misheard.scoring.brought import read_brought
from misheard.scoring.closed_set import score_choices
from misheard.scoring.pairing import pair_with_trials
from misheard.scoring.presented import with_alternatives
from misheard.scoring.sentences import has_unknown_phones, words_in
from misheard.settings.analysis import LISTENERS
from misheard.settings.base import Language
from misheard.settings.responses import Brought
from misheard.tables import read_tsv, write_tsv

log = logging.getLogger(__name__)

_GENERATED_COLUMNS = ["word", "phones", "in_references", "in_responses"]


def collect(
    *,
    trials: Path,
    decoded: list[Path],
    vocabularies: list[Path],
    responses: Path,
    scored: Path,
    lexicon: Path,
    generated_words: Path,
    brought: list[Brought],
    store: str,
    language: Language,
    forgive_homophones: bool,
) -> None:
    """Write the responses table and its scores. A closed set is an experiment with no vocabularies.

    `store` is text, since a path among a job's settings would rerun it at every write to the file.
    """
    word_lists = {path.stem: read_lexicon(path) for path in vocabularies}
    trial_table = with_alternatives(read_tsv(trials), word_lists)
    table = pair_with_trials(
        [read_tsv(path).assign(place=str(path)) for path in decoded],
        [
            *(read_brought(source, trial_table, language.code) for source in brought),
            read_answers(Path(store), trial_table).assign(place=store),
        ],
        trial_table,
    )
    log.info("%d responses from %d responders.", len(table), table["responder"].nunique())
    utterances = trial_table.drop_duplicates("utterance")
    described = ["speaker", "text", *([] if vocabularies else ["closed_set", "target", "category"])]
    described += ["typed_text"] if vocabularies and "typed_text" in utterances else []
    joined = table.merge(utterances[["utterance", *described]], on="utterance", how="left")

    if vocabularies:
        # A pretrained recognizer writes as it likes: "It cost $5."
        joined = with_nearest_readings(joined, language.code)
        table["response"] = joined["response"]
        pronouncer = Pronouncer(language)
        known = {word for words in word_lists.values() for word in words}
        words, generated = _pronounce_all(known, utterances["text"], table["response"], pronouncer)
        scores = score_answers(joined, pronouncer, forgive_homophones=forgive_homophones)
        _leave_out_unknown_phones(scores)
    else:
        words, generated = _item_lexicon(utterances), pd.DataFrame(columns=_GENERATED_COLUMNS)
        scores = score_choices(joined)
    write_tsv(table, responses)
    write_tsv(scores, scored)
    write_lexicon(words, lexicon)
    write_tsv(generated, generated_words)


def _pronounce_all(
    vocabulary: set[str], references: pd.Series, responses: pd.Series, pronouncer: Pronouncer
) -> tuple[Lexicon, pd.DataFrame]:
    """Return a lexicon, and a table of the words that no dictionary has.

    A response's word that cannot be pronounced is listed without phones, and stops nothing.
    """
    said, heard = Counter(words_in(references)), Counter(words_in(responses))
    lexicon, generated = pronouncer.pronounce({*vocabulary, *said, *heard})
    require_pronounced(said, lexicon, pronouncer.language)
    rows = [
        (word, " ".join(lexicon.get(word, [()])[0]), said[word], heard[word])
        for word in sorted({*generated, *(set(heard) - set(lexicon))})
    ]
    return lexicon, pd.DataFrame(rows, columns=_GENERATED_COLUMNS)


def _leave_out_unknown_phones(scores: pd.DataFrame) -> None:
    """Listeners are judged together, since their phone errors are pooled."""
    groups = scores["responder"].mask(scores["kind"] == "listener", LISTENERS)
    for name, rows in scores.groupby(groups):
        if len(left_out := rows.index[has_unknown_phones(rows)]):
            scores.loc[left_out, ["phones", "phone_errors"]] = 0
            log.warning("%s: the phones of %d responses are not counted.", name, len(left_out))


def _item_lexicon(utterances: pd.DataFrame) -> Lexicon:
    lexicon: Lexicon = {}
    items = utterances[["text", "phones"]].drop_duplicates().sort_values(["text", "phones"])
    for text, phones in items.itertuples(index=False):
        lexicon.setdefault("_".join(text.split()), []).append(tuple(phones.split()))
    return lexicon
