"""Scoring one file of responses against one of references, outside any study."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from misheard.errors import InputError
from misheard.language.pronunciation import pronounce
from misheard.messages import some_of
from misheard.scoring import transcripts
from misheard.scoring.normalising import normalised
from misheard.scoring.sentences import ALIGNMENTS, COUNTS, aligned, score_sentences, words_in
from misheard.scoring.totals import totals
from misheard.settings.base import Language

POOLED = "all"


@dataclass(frozen=True)
class Scores:
    summary: pd.DataFrame
    """A row per responder and condition, then subtotals, and last the whole file pooled."""
    scored: pd.DataFrame
    """A row per response, with the summary's grouping columns."""
    notes: list[str]
    """What the user should know before quoting the numbers."""


def score_files(
    references_path: Path,
    responses_path: Path,
    language: Language,
    *,
    forgive_homophones: bool,
    by: Sequence[str] = (),
) -> Scores:
    """Score by responder, by the condition columns, and by further columns of either file."""
    references = transcripts.read_references(references_path, language.code)
    responses = transcripts.read_responses(responses_path, language.code)
    transcripts.refuse_unknown(responses, references["utterance"], str(references_path))
    responses["response"] = normalised(responses, "response", language.code)
    for name in by:
        if name in (*COUNTS, "response", "text") or name not in (*responses, *references):
            raise InputError(f"Neither file has a column {name!r} by which to group responses.")
    wanted = [name for name in by if name not in responses]
    table = responses.drop(columns="text", errors="ignore").merge(
        references[["utterance", "text", *wanted]], on="utterance", how="left"
    )
    stated = [name for name in (*transcripts.CONDITIONS, "condition") if name in responses]
    conditions = [name for name in dict.fromkeys([*stated, *by]) if name != "responder"]
    transcripts.refuse_double_answers(table, [name for name in conditions if name != "utterance"])
    table["responder"] = table.get("responder", POOLED)

    lexicon, generated = pronounce(words_in(table["text"]) + words_in(table["response"]), language)
    kept = list(dict.fromkeys(["responder", *conditions, "utterance", "text", "response"]))
    scored = score_sentences(table[kept], lexicon, forgive_homophones=forgive_homophones)
    summary = _summary(scored, conditions)

    notes = []
    unanswered = references.loc[~references["utterance"].isin(table["utterance"]), "utterance"]
    if len(unanswered):
        notes.append(f"Nobody answered {some_of(unanswered, most=5)}, so that text is not scored.")
    if generated:
        notes.append(f"Pronunciations were generated for {some_of(generated, most=5)}.")
    if unknown := sorted(set(words_in(table["text"])) - set(lexicon)):
        notes.append(f"Phones are not scored: there is no pronunciation of {some_of(unknown)}.")
        summary[["phones", "phone_errors", "per"]] = None
        scored[["phones", "phone_errors", *ALIGNMENTS[1:]]] = None
    return Scores(summary, scored, notes)


def with_gaps(scored: pd.DataFrame) -> pd.DataFrame:
    """Show `text` and `response` word against word, with `*` where the other has one more."""
    texts, responses = [], []
    for ops, text, response in scored[["word_ops", "text", "response"]].itertuples(index=False):
        steps = list(aligned(ops, text.split(), response.split()))
        texts.append(" ".join(said or "*" for _, said, _ in steps))
        responses.append(" ".join(heard or "*" for _, _, heard in steps))
    return scored.assign(text=texts, response=responses).drop(columns="tokens")


def _summary(scored: pd.DataFrame, conditions: list[str]) -> pd.DataFrame:
    varying = [name for name in conditions if scored[name].nunique() > 1]
    responder = ["responder"] if scored["responder"].nunique() > 1 else []
    groupings = [[*responder, *varying], responder, varying] if responder and varying else []
    # A single responder in a single condition has a row too, unless the file names nobody.
    if not groupings and (responder or varying or scored["responder"].iloc[0] != POOLED):
        groupings = [["responder", *varying]]
    constant = {name: scored[name].iloc[0] for name in conditions if name not in varying}
    labels = dict.fromkeys(["responder", *conditions], POOLED) | constant
    parts = [totals(scored, by) for by in (*groupings, [])]
    summary = pd.concat(parts, ignore_index=True).reindex(columns=[*labels, *parts[-1]])
    return summary.astype(dict.fromkeys(labels, object)).fillna(labels)
