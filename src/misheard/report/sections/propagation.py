"""Whether errors spread: the sound tests first, then the null-grammar paper's Tables 2 and 3."""

from functools import partial

import pandas as pd

from misheard.analysis import published
from misheard.analysis.selection import CELL
from misheard.report.blocks import (
    Block,
    Cells,
    Missing,
    Picture,
    Section,
    Table,
    Text,
    Value,
    figure,
    listing,
    spread,
)
from misheard.report.figures.curves import by_snr, distance
from misheard.report.results import Results, Row, each_series, easiest_first, records
from misheard.report.sections.accuracy import GET_LISTENERS
from misheard.report.sections.contrasts import easiest_of_each, leading, sides
from misheard.report.wording import (
    ABSENT,
    at,
    counted,
    estimate,
    listed,
    number,
    p_value,
    snr_name,
    who,
    who_at,
)

_ORDERS = {
    "one": (1, "one adjacent phone", "Table 2"),
    "two": (2, "two adjacent phones", "Table 3"),
}


def findings(results: Results) -> list[str]:
    tested = results.main("carryover").query("carries_over != 'undefined'")
    if tested.empty:
        reasons = listed(results.pooled("carryover")["note"].unique())
        return [f"Carry-over of errors between words could not be tested: {reasons}."]
    found = [_carry_over(first, rows) for first, rows in each_series(tested)[:5]]
    return [*found, *_comparisons(results), _why_the_literal_test_differs(results, tested)]


def section(results: Results) -> Section:
    rows = results.main("carryover")
    source = results.source("carryover")
    blocks: list[Block] = [
        Text(
            "An error propagates if it makes the next one likelier. Two things mimic that: a wrong "
            "word is several adjacent wrong phones, and a hard sentence has many errors. The test "
            "of carry-over removes both, by shuffling right and wrong words within each sentence."
        ),
        Table("Carry-over between words", listing(rows, _words), _WORDS_CAPTION, source),
    ]
    if rows["excess"].notna().any():
        columns = {
            "within_excess": "Within words",
            "across_excess": "Across word boundaries",
            "net_excess": "Both, net of the lexicon",
        }
        draw = partial(
            by_snr,
            responders=results.responders,
            columns=columns,
            label="Excess probability of error",
        )
        blocks.append(Picture("excess", "Where the excess lies", _EXCESS_CAPTION, rows, draw))
    if len(spans := results.main("distance")):
        caption = (
            "How much likelier a phone is to be wrong when the one so many places before it is, with "
            "95% intervals. Dotted lines are what the lexicon alone would give. Hard sentences raise "
            "every distance alike."
        )
        draw = partial(distance, responders=results.responders)
        blocks.append(Picture("distance", "Propagation against distance", caption, spans, draw))
    blocks += _differences(results)
    blocks += [_chebyshev(results, order) for order in _ORDERS]
    everything = results.everyone("carryover")
    blocks += [
        Table(
            "Carry-over in every condition",
            listing(everything, _words),
            _WORDS_CAPTION,
            source,
            folded=True,
        ),
        Table(
            "The excess in every condition",
            listing(everything, _phones),
            _EXCESS_CAPTION,
            source,
            folded=True,
        ),
        Table(
            "The paper's test in every condition",
            listing(results.everyone("propagation"), _literal),
            "Each probability is above its standard deviation.",
            results.source("propagation"),
            folded=True,
        ),
    ]
    return Section("Error propagation", blocks)


_WORDS_CAPTION = (
    "The probability that a word is wrong after a wrong word, as it was and with words shuffled. "
    "The one-sided permutation test is significant at 5% where p is bold; conditions are not "
    "corrected for one another. Blank answers are counted and left out."
)
_EXCESS_CAPTION = (
    "The excess is how much likelier a phone is to be wrong after a wrong phone, with its 95% "
    "interval. The lexicon's share is what independent phone errors at the same rate would give, "
    "once snapped to the nearest word."
)


def _carry_over(first: Row, rows: pd.DataFrame) -> str:
    rows = easiest_first(rows)
    yes, no = (
        listed(map(at, rows["snr"][rows["carries_over"] == answer])) for answer in ("yes", "no")
    )
    if yes:
        verdict = (
            f"Errors carry over from one word to the next for {who(first)} {yes}"
            + f", but not detectably {no}" * bool(no)
        )
    else:
        verdict = (
            f"No carry-over of errors from one word to the next is detected for {who(first)} {no}"
        )
    row = records(rows)[0]
    where = at(row["snr"])
    return (
        f"{verdict}. {where[0].upper()}{where[1:]}, {row['word_after_wrong']:.0%} of words after a wrong "
        f"word are wrong, against {row['word_shuffled']:.0%} with the words of each sentence shuffled "
        f"(p = {p_value(row['p_value'])})."
    )


def _comparisons(results: Results) -> list[str]:
    rows = leading(results, "carryover_contrasts").query(
        "verdict != 'undefined' and responder != against_responder"
    )
    found = []
    for row in easiest_of_each(rows)[:4]:
        one, other = who_at(row), who_at(row, "against_")
        if row["verdict"] == "not comparable":
            rates = f"{row['p_wrong']:.0%} against {row['against_p_wrong']:.0%} of phones wrong"
            found.append(
                f"Propagation in {one} and in {other} is not comparable, because their error rates are too far apart ({rates})."
            )
        else:
            verdict = {"more": "more for {} than", "less": "less for {} than"}.get(
                row["verdict"], "neither clearly more nor less for {} than"
            )
            found.append(
                f"Net of the lexicon, errors propagate {verdict.format(one)} for {other}: the difference in excess is {estimate(row, 'difference', digits=2)}."
            )
    return found


def _why_the_literal_test_differs(results: Results, tested: pd.DataFrame) -> str:
    literal = tested[CELL].merge(results.tables["propagation"])
    fired, carried = (
        (literal["significant_one"] == "yes").sum(),
        (tested["carries_over"] == "yes").sum(),
    )
    row = records(tested)[0]
    return (
        f"The paper's literal test finds propagation in {fired} of these {counted(len(tested), 'condition')} "
        f"and the permutation test in {carried}, but they ask different questions. The literal test "
        "can fire without any carry-over, because a wrong word is several adjacent wrong phones and "
        f"hard sentences cluster errors: for {who_at(row)}, the lexicon alone would give an excess of "
        f"{number(row['lexicon_excess'], 2)}, where {number(row['excess'], 2)} is observed."
    )


def _differences(results: Results) -> list[Block]:
    if (results.tables["carryover_contrasts"]["verdict"] == "undefined").all():
        return [
            Missing(
                f"Comparing propagation takes two responders who both made errors. {GET_LISTENERS}"
            )
        ]

    def cells(row: Row) -> Cells:
        return {
            **sides(row),
            ("Phones wrong", "Own"): figure(row, "p_wrong", 2),
            ("Phones wrong", "Other"): figure(row, "against_p_wrong", 2),
            ("Net excess", "Own"): figure(row, "net_excess", 2),
            ("Net excess", "Other"): figure(row, "against_net_excess", 2),
            "Difference": figure(row, "difference", 2),
            "Verdict": row["verdict"] + f": {row['note']}" * (row["verdict"] == "undefined"),
        }

    caption = (
        "Each excess is net of its own lexicon baseline. An excess depends on the error rate, so "
        "responders whose rates are far apart are not comparable."
    )
    rows = listing(leading(results, "carryover_contrasts"), cells)
    return [Table("Who propagates more", rows, caption, results.source("carryover_contrasts"))]


def _chebyshev(results: Results, order: str) -> Table:
    previous, reach, name = _ORDERS[order]
    own = results.main("propagation", largest=True)
    rows = own.assign(
        name=[who(row) for row in records(own)],
        excess=own[f"excess_{order}"],
        threshold=own[f"threshold_{order}"],
        style="",
    )
    caption = (
        f"After {name} of the null-grammar paper, at the largest vocabulary. The excess is "
        f"P(e | {'previous error' if previous == 1 else 'two previous errors'}) − P(e), and “>” marks "
        "where it passes the Chebyshev threshold, 4.47 times the sum of their standard deviations."
    )
    for note, part in own[own[f"significant_{order}"] == "undefined"].groupby("note"):
        caption += (
            f" The test is undefined for {listed(map(who_at, records(part)), most=5)}: {note}."
        )
    if results.settings.analysis.published == "null-grammar":
        paper = published.null_grammar_propagation().query("previous_errors == @previous")
        names = paper["responder"].map(
            {"machine": "The paper's recognizer", "listeners": "The paper's listeners"}
        )
        rows = pd.concat([rows, paper.assign(name=names, style="published")])
        caption += f" Figures in italics are not this run's: they are published in {published.NULL_GRAMMAR_PAPER}."

    def cells(row: Row) -> Cells:
        passes = row["excess"] > row["threshold"]
        style = row["style"] or ("marked" if passes else "")
        excess = "undefined" if pd.isna(row["excess"]) else number(row["excess"], 2)
        return {
            (row["name"], "Excess"): Value(excess, style=style),
            (row["name"], "Threshold"): Value(
                "> " * passes + number(row["threshold"], 2), style=style
            ),
        }

    blank: Cells = {column: Value(ABSENT) for row in records(rows) for column in cells(row)}
    made = [({"SNR": snr_name(row["snr"])}, cells(row)) for row in records(easiest_first(rows))]
    table = spread([*((labels, blank) for labels, _ in made), *made])
    return Table(
        f"The paper's literal test: propagation to {reach}",
        table,
        caption,
        results.source("propagation"),
    )


def _words(row: Row) -> Cells:
    return {
        "Responder": who(row),
        "SNR": snr_name(row["snr"]),
        "Blank": figure(row, "blank", 0),
        "After a wrong word": figure(row, "word_after_wrong", 2),
        "Shuffled": figure(row, "word_shuffled", 2),
        "Carry-over": figure(row, "word_excess", 3),
        "p": Value(p_value(row["p_value"]), style="marked" if row["carries_over"] == "yes" else ""),
        "Note": row["note"],
    }


def _phones(row: Row) -> Cells:
    return {
        "Responder": who(row),
        "SNR": snr_name(row["snr"]),
        "Phones wrong": figure(row, "p_wrong", 2),
        "Excess": figure(row, "excess", 2),
        "Lexicon alone": figure(row, "lexicon_excess", 2),
        "Net": figure(row, "net_excess", 2),
        "Within words": figure(row, "within_excess", 2),
        "Across words": figure(row, "across_excess", 2),
    }


def _literal(row: Row) -> Cells:
    return {
        "Responder": who(row),
        "SNR": snr_name(row["snr"]),
        "P(e)": Value(number(row["p_error"], 3), number(row["sigma"], 4)),
        "P(e | one)": Value(number(row["p_after_one"], 3), number(row["sigma_one"], 4)),
        "P(e | two)": Value(number(row["p_after_two"], 3), number(row["sigma_two"], 4)),
        ("Significant", "One"): row["significant_one"],
        ("Significant", "Two"): row["significant_two"],
        "Note": row["note"],
    }
