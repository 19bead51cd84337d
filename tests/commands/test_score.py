import csv
import io
import os
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from misheard.cli import app
from misheard.errors import InputError
from misheard.tables import read_tsv

INPUTS = Path(__file__).parents[1] / "inputs" / "scoring"


@pytest.fixture(autouse=True)
def _beside_the_inputs(monkeypatch):
    monkeypatch.chdir(INPUTS)


def score(*arguments):
    result = CliRunner().invoke(app, ["score", *map(str, arguments)], catch_exceptions=False)
    return list(csv.DictReader(io.StringIO(result.stdout), delimiter="\t"))


def counts(*arguments):
    return ", ".join(
        f"{row['responder']} {row['errors']}/{row['words']}" for row in score(*arguments)
    )


SAME_RESPONSES = [
    *("plain.csv", "excel-semicolon.csv", "workbook.xlsx", "title-row.csv", "header-case.tsv"),
    *("no-final-newline.tsv", "curly-apostrophes.csv", "punctuation.csv", "embedded-newline.csv"),
    *("equals-sign.csv", "stray-quote.tsv"),
]
SAME_REFERENCES = [
    *("references-excel.csv", "text"),
    *("../trn/plain.trn", "../trn/windows.trn", "../trn/parentheses.trn"),
]


@pytest.mark.parametrize(
    "files",
    [("references.tsv", name) for name in SAME_RESPONSES]
    + [(name, "plain.csv") for name in SAME_REFERENCES],
    ids=" ".join,
)
def test_awkward_files_score_as_plain_ones(files):
    assert counts(*files, "--strict") == "L1 2/20, L2 5/20, all 7/40"


@pytest.mark.parametrize(
    ("references", "responses", "expected"),
    [
        ("references.tsv", "blank-response.csv", "L1 11/20, L2 9/20, all 20/40"),
        ("references.tsv", "dropped-apostrophes.csv", "L1 3/9, all 3/9"),
        ("references.tsv", "homophones.csv", "L1 3/10, all 3/10"),
        ("references.tsv", "no-listener.csv", "all 2/20"),
        ("references.tsv", "missing-row.csv", "L1 2/20, L2 4/14, all 6/34"),
        ("references.tsv", "two-conditions.csv", "L1 0/5, L1 3/5, all 3/10"),
        ("references.tsv", "text", "all 0/20"),
        ("references.tsv", "../trn/windows.trn", "all 0/20"),
        ("words-references.tsv", "words.csv", "NA 1/6, all 1/6"),
        ("words-references.tsv", "words.xlsx", "NA 1/6, all 1/6"),
        ("ids-references.csv", "ids.csv", "01 1/9, 1 1/6, all 2/15"),
        ("ids-references.csv", "ids.xlsx", "1 2/7, all 2/7"),
        ("../trn/empty-reference.trn", "../trn/empty-reference.csv", "L1 1/2, all 1/2"),
        ("../trn/empty-reference.text", "../trn/empty-reference.csv", "L1 1/2, all 1/2"),
    ],
)
def test_counts(references, responses, expected):
    assert counts(references, responses, "--strict") == expected


@pytest.mark.parametrize(
    ("references", "responses", "message"),
    [
        ("references.tsv", "unknown-id.csv", "unknown-id.csv, line 8: .*'u33'"),
        ("references.tsv", "missing-id.csv", "missing-id.csv, line 4"),
        ("references.tsv", "duplicate-row.csv", "duplicate-row.csv, line 3 and line 4: .*u2.*L1"),
        (
            "references.tsv",
            "no-response-column.csv",
            "'response'.*'listener', 'utterance', 'typed'",
        ),
        ("references.tsv", "header-only.csv", "header-only.csv has no rows"),
        ("references.tsv", "absent.csv", "absent.csv cannot be read"),
        ("../trn/no-id.trn", "plain.csv", "no-id.trn, line 3"),
        ("../trn/repeated-id.trn", "plain.csv", "repeated-id.trn, line 2 and line 5: .*'u2'"),
    ],
)
def test_refusals(references, responses, message):
    with pytest.raises(InputError, match=message):
        score(references, responses)


def test_a_refusal_is_one_line_and_no_result():
    program = "from misheard.cli import main; main()"
    command = [sys.executable, "-c", program, "score", "references.tsv", "unknown-id.csv"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)


def test_the_pooled_row():
    row = score("references.tsv", "plain.csv", "--strict")[-1]
    names = ("wer", "substitutions", "deletions", "insertions")
    assert [row[name] for name in names] == ["17.5", "4", "2", "1"]


def test_homophones_follow_the_language_and_the_lexicon(tmp_path):
    assert counts("references.tsv", "homophones.csv") == "L1 0/10, all 0/10"
    (tmp_path / "own.txt").write_text("plumb P L AH M B\n")
    assert counts("references.tsv", "homophones.csv", "--lexicon", tmp_path / "own.txt").endswith(
        "1/10"
    )
    (tmp_path / "said").write_text("u1 wij zien drie\nu2 been\n")
    (tmp_path / "heard").write_text("u1 wei zien 3\nu2 bin\n")
    assert counts(tmp_path / "said", tmp_path / "heard", "--language", "nl") == "all 1/4"


def test_rows_for_each_responder_and_condition(tmp_path):
    (tmp_path / "heard.csv").write_text(
        "listener,utterance,SNR (dB),response\nA,u1,Quiet,\nA,u1,-10.0,\nB,u1,−10 dB,the otter\n",
        encoding="utf-8",
    )
    rows = score("references.tsv", tmp_path / "heard.csv")
    assert [" ".join([row["responder"], row["snr"], row["errors"]]) for row in rows] == [
        *("A quiet 5", "A -10 5", "B -10 3", "A all 10", "B all 3"),
        *("all quiet 5", "all -10 8", "all all 13"),
    ]


def test_grouping_by_a_column_of_the_references(tmp_path):
    (tmp_path / "said.csv").write_text("utterance,text,Sex\nu1,owls hunt,f\nu2,,m\n")
    (tmp_path / "heard").write_text("u1 owls\nu2 mice\n")
    rows = score(tmp_path / "said.csv", tmp_path / "heard", "--by", "Sex")
    assert [(row["sex"], row["wer"]) for row in rows] == [("f", "50"), ("m", ""), ("all", "100")]


def test_alignments(tmp_path):
    files = ["../trn/alignment.trn", "../trn/alignment.csv", "--strict"]
    assert counts(*files, "--alignments", tmp_path / "out.tsv").endswith("all 10/10")
    table = read_tsv(tmp_path / "out.tsv")
    assert list(table["word_ops"]) == ["DCI", "CISC", "IIICCDDD"]
    assert table.loc[0, ["text", "response"]].tolist() == ["owls hunt *", "* hunt owls"]


def test_a_pipe_is_refused_as_such(tmp_path):
    os.mkfifo(tmp_path / "heard")
    with pytest.raises(InputError, match="is a pipe"):
        score("references.tsv", tmp_path / "heard")


def test_an_input_is_never_overwritten(tmp_path):
    (tmp_path / "heard").write_text("u1 otter\n")
    with pytest.raises(InputError, match="is an input"):
        score("references.tsv", tmp_path / "heard", "--alignments", tmp_path / "heard")
