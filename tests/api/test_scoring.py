"""`misheard.score`."""

import io
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import misheard
from misheard.cli import app

INPUTS = Path(__file__).parents[1] / "inputs/scoring"
SAID = pd.DataFrame({"utterance": [1, 2, 3], "text": ["two cats", 'a "big"\ndog', "=null"]})

pytestmark = pytest.mark.filterwarnings("ignore::misheard.Note")


def heard(*responses, **columns):
    rows = {"listener": "L1", "utterance": [1, 2, 3], "response": responses}
    return pd.DataFrame(rows | columns, index=[10, 20, 30])


@pytest.mark.parametrize("name", ["plain", "two-conditions", "blank-response", "embedded-newline"])
@pytest.mark.parametrize("strict", [False, True])
def test_paths_and_data_frames_give_the_table_that_the_command_prints(name, strict):
    paths = str(INPUTS / "references.tsv"), str(INPUTS / f"{name}.csv")
    printed = CliRunner().invoke(app, ["score", *paths, *["--strict"] * strict]).stdout
    expected = pd.read_csv(io.StringIO(printed), sep="\t")
    frames = pd.read_csv(paths[0], sep="\t"), pd.read_csv(paths[1])
    for inputs in (paths, frames, (frames[0].set_index("utterance"), Path(paths[1]))):
        found = misheard.score(*inputs, strict=strict)
        pd.testing.assert_frame_equal(found, expected, check_dtype=False)


def test_cells_of_any_type_are_read_as_a_file_would_hold_them():
    table = heard(2, np.nan, "=null", utterance=[1.0, 2.0, 3.0], snr=[-5.0, -5.0, 2.5])
    table = table.astype({"listener": "category"}).rename(columns={"response": "Response"})
    before = table.copy()
    scores = misheard.score(SAID, table, by="utterance")
    assert scores["errors"].tolist() == [1, 3, 0, 4]
    assert scores["snr"].tolist() == ["-5", "-5", "2.5", "all"]
    pd.testing.assert_frame_equal(table, before)


@pytest.mark.parametrize(
    ("responses", "options", "message"),
    [
        (heard("a\nb", "", "", utterance=[1, 2, 9]), {}, "`responses`, row 30: `references` has"),
        (heard(*"abc", utterance=[1, 2, 1]), {}, "`responses`, row 10 and row 30: utterance '1'"),
        (heard(*"abc", utterance=[1, 2, None]), {}, "`responses`, row 30: the utterance is blank"),
        (pd.concat([heard(*"abc")] * 2), {}, "`responses`, position 0 and position 3"),
        (heard("a", ["b", "c"], "d"), {}, "`responses`, row 20: the response is a list"),
        (heard(*"abc").drop(columns="response"), {}, "`responses` has no column 'response'"),
        (heard(*"abc")[:0], {}, "`responses` has no rows"),
        (["two cats"], {}, "`responses` must be a path or a data frame, not list"),
        (heard(*"abc"), {"by": ["age"]}, "column 'age'"),
        (heard(*"abc"), {"language": "klingonese"}, "klingonese"),
    ],
)
def test_a_mistake_is_named_by_its_row(responses, options, message):
    with pytest.raises(misheard.InputError, match=message) as raised:
        misheard.score(SAID, responses, **options)
    assert ".tsv" not in str(raised.value)


def test_notes_are_warnings_at_the_callers_line():
    with pytest.warns(misheard.Note, match="Nobody answered '3'") as notes:
        scores = misheard.score(SAID, heard(*"aaa")[:2])
    assert notes[0].filename == __file__
    assert scores.attrs["notes"] == [str(note.message) for note in notes]


def test_alignments_are_written_but_never_over_an_input(tmp_path):
    misheard.score(SAID, heard("cats", "", ""), alignments=tmp_path / "out.tsv")
    assert pd.read_csv(tmp_path / "out.tsv", sep="\t")["response"][0] == "* cats"
    path = shutil.copy(INPUTS / "plain.csv", tmp_path)
    with pytest.raises(misheard.InputError, match="is an input"):
        misheard.score(INPUTS / "references.tsv", path, alignments=path)
