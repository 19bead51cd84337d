"""The columns, types and key of each table in an experiment's folder, by the name of its file.

The Snakefile reads this module, which therefore imports no pandas.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from misheard.settings.conditions import CELL, CONDITION

Columns = dict[str, type]
"""Names in order, with their types. A count that may be blank is a float."""


@dataclass(frozen=True)
class Declaration:
    leading: Columns
    following: Columns = field(default_factory=dict)
    key: tuple[str, ...] | None = None
    """No two rows agree in all of these columns. They are by default the leading ones."""
    by_type: Mapping[str, Columns] = field(default_factory=dict)
    """The last columns, in each type of experiment."""
    optional: Columns = field(default_factory=dict)
    takes_users_columns: bool = False

    def columns(self, experiment_type: str = "") -> Columns:
        """Return the columns that the table must have."""
        return self.leading | self.following | self.by_type.get(experiment_type, {})

    @property
    def key_columns(self) -> list[str]:
        return list(self.leading if self.key is None else self.key)

    @property
    def types(self) -> Columns:
        """All columns that are ours, in any type of experiment."""
        own = (self.columns(), self.optional, *self.by_type.values())
        return {name: kind for columns in own for name, kind in columns.items()}


def with_limits(*names: str) -> list[str]:
    """List each column with those of its interval."""
    return [name + suffix for name in names for suffix in ("", "_low", "_high")]


def text(*names: str) -> Columns:
    return dict.fromkeys(" ".join(names).split(), str)


def counts(names: str) -> Columns:
    return dict.fromkeys(names.split(), int)


def numbers(names: str) -> Columns:
    """A name that ends in ± comes with the limits of its interval."""
    spelled = (with_limits(name[:-1]) if name[-1] == "±" else [name] for name in names.split())
    return {column: float for columns in spelled for column in columns}


def unused_names(names: Iterable[str], taken: Iterable[str], prefix: str) -> dict[str, str]:
    """Rename those of a user's columns that are taken, by a prefix that makes no new clash."""
    renamed, ours = {name: name for name in names}, set(taken)
    for name in sorted(ours.intersection(renamed)):
        while renamed[name] in ours or list(renamed.values()).count(renamed[name]) > 1:
            renamed[name] = prefix + renamed[name]
    return renamed


LABELS = ["responder", "kind", *CELL[1:]]
"""The first columns of a table with a row per responder and condition."""
PAIR = ["contrast", *CELL, *(f"against_{column}" for column in CELL)]
"""The first columns of a table of contrasts."""
CURVE = [column for column in LABELS if column != "snr"]
CONFUSION = ["category", "presented", "answered", "presented_ipa", "answered_ipa"]
"""The columns that name a cell of a matrix."""
TRIPLE = [
    *("attribution", *CELL, "original_snr", "resynthesized_snr"),
    *("original_vocabulary", "resynthesized_vocabulary"),
]
WORD_EDITS = counts("words substitutions deletions insertions")
PHONE_COUNTS = counts("phones phone_errors")
ALIGNMENTS = text("word_ops phone_ops reference_phones response_phones")

_REMARKS = text("scope note")
_PEOPLE = numbers("listeners") | counts("talkers utterances")
_WORD_RATE = counts("responses") | WORD_EDITS | counts("errors") | numbers("wer±")
_RATES = {
    "sentences": _WORD_RATE | PHONE_COUNTS | numbers("per±") | text("scope"),
    "closed-set": counts("trials errors") | numbers("accuracy±") | text("scope"),
}

TRIALS = Declaration(
    text("trial"),
    text("utterance speaker audio channel text corpus_stamp checksum fingerprint", *CONDITION)
    | numbers("start_s end_s duration_s rate_hz achieved_snr_db attenuation_db band_hz"),
    by_type={"closed-set": text("closed_set target ipa category phones")},
    optional=text("typed_text alternatives"),
    takes_users_columns=True,
)
# Responses have no key, since a listener may hear a trial twice and may have no name.
RESPONSES = Declaration(
    text("trial utterance snr vocabulary signal checksum fingerprint")
    | text("responder kind adaptation response"),
    key=(),
    optional=numbers("response_ms replays") | text("flag"),
)
SCORED = Declaration(
    RESPONSES.leading,
    text("speaker text") | counts("errors tokens"),
    key=(),
    by_type={
        "sentences": WORD_EDITS | PHONE_COUNTS | ALIGNMENTS,
        "closed-set": text("closed_set target category"),
    },
    optional=RESPONSES.optional,
    takes_users_columns=True,
)

RESPONSE_TABLES = {
    "responses": RESPONSES,
    "scored": SCORED,
    "generated_words": Declaration(
        text("word"), text("phones") | counts("in_references in_responses")
    ),
}
SCORE_TABLES = {
    "scores": Declaration(text(*LABELS), _PEOPLE, by_type=_RATES),
    "breakdown": Declaration(text(*LABELS, "by level"), _PEOPLE, by_type=_RATES),
    "contrasts": Declaration(
        text(*PAIR),
        text("paired")
        | numbers("utterances error against_error difference± relative_increase±")
        | _REMARKS,
    ),
    "psychometric": Declaration(
        text(*CURVE),
        numbers("lowest_snr_db highest_snr_db chance ceiling midpoint_db± spread_db srt_db± slope±")
        | _REMARKS,
    ),
    "gaps": Declaration(text(*PAIR), numbers("accuracy gap_db±") | _REMARKS),
}
PROPAGATION_TABLES = {
    "propagation": Declaration(
        text(*LABELS),
        counts("phones errors pairs triples")
        | numbers("p_error p_after_one p_after_two sigma sigma_one sigma_two")
        | (numbers("excess_one threshold_one") | text("significant_one"))
        | (numbers("excess_two threshold_two") | text("significant_two note")),
    ),
    "carryover": Declaration(
        text(*LABELS),
        counts("responses blank")
        | numbers("p_wrong excess± lexicon_excess net_excess± within_excess± across_excess±")
        | numbers("word_after_wrong word_shuffled word_excess± p_value")
        | text("carries_over", *_REMARKS),
    ),
    "carryover_contrasts": Declaration(
        text(*PAIR),
        text("paired")
        | numbers("utterances p_wrong against_p_wrong net_excess against_net_excess difference±")
        | text("verdict", *_REMARKS),
    ),
    "distance": Declaration(text(*LABELS) | counts("distance"), numbers("excess± lexicon_excess")),
}
CONFUSION_TABLES = {
    "confusions": Declaration(
        text(*LABELS, *CONFUSION),
        counts("count presentations") | numbers("percent±") | text("scope"),
    ),
    "confusion_differences": Declaration(
        text(*PAIR, "paired", *CONFUSION),
        counts("presentations")
        | numbers("percent against_percent difference± q_value")
        | text("marked", *_REMARKS),
        key=(*PAIR, *CONFUSION),
    ),
    "attribution": Declaration(
        text(*TRIPLE, *CONFUSION),
        numbers("original resynthesized machine features± classifier±")
        | text("features_lose classifier_loses machine_better cause note"),
    ),
    "information": Declaration(
        text(*LABELS, "feature"),
        counts("presentations") | numbers("available_bits uncorrected transmitted±") | _REMARKS,
    ),
    "agreement": Declaration(
        text(*PAIR, "measure"),
        counts("utterances") | numbers("with_listeners± among_listeners± difference±") | _REMARKS,
    ),
}
DIAGNOSTIC_TABLES = {
    "search_errors": Declaration(
        text(*CELL), numbers("utterances search_errors search_error_percent")
    ),
    "adaptation": Declaration(
        text("responder", *CONDITION, "speaker"), counts("frames") | text("transform reason")
    ),
    "tuning": Declaration(
        text("responder condition") | numbers("scale word_penalty"), numbers("wer") | text("chosen")
    ),
}
TABLES = {"trials": TRIALS} | RESPONSE_TABLES | SCORE_TABLES | CONFUSION_TABLES
TABLES |= PROPAGATION_TABLES | DIAGNOSTIC_TABLES
