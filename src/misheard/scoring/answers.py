"""Scoring a study's sentence answers, the same way in every job."""

import pandas as pd

from misheard.language.pronunciation import Pronouncer
from misheard.scoring.normalising import normalised_responses, read_together
from misheard.scoring.sentences import score_sentences, words_in


def with_nearest_readings(answers: pd.DataFrame, language_code: str) -> pd.DataFrame:
    """Normalise each `response`. Any reading of a transcript's digits is right."""
    placed = answers.assign(place=answers["responder"])
    table = answers.assign(response=normalised_responses(placed, language_code))
    typed = answers.get("typed_text", pd.Series("", answers.index))
    if pairs := list(zip(typed[typed != ""], answers["response"][typed != ""], strict=True)):
        read = {pair: read_together(*pair, language_code) for pair in set(pairs)}
        table.loc[typed != "", ["text", "response"]] = [read[pair] for pair in pairs]
    return table.drop(columns="typed_text", errors="ignore")


def score_answers(
    answers: pd.DataFrame, pronouncer: Pronouncer, *, forgive_homophones: bool
) -> pd.DataFrame:
    """Count the errors in a table of normalised `text` and `response`."""
    lexicon, _ = pronouncer.pronounce(words_in([*answers["text"], *answers["response"]]))
    sounds = pronouncer.sounds(lexicon)
    return score_sentences(answers, lexicon, forgive_homophones=forgive_homophones, sounds=sounds)
