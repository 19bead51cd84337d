"""`misheard score` on files of every kind: each is read as it was meant, or refused."""

import csv
import io
import json
import random
from pathlib import Path

import pytest
from typer.testing import CliRunner

from misheard.cli import app
from misheard.errors import InputError

EXPORTS = Path(__file__).parents[1] / "inputs" / "exports"
REFERENCES = "utterance,text\ns1,The kettle is warm.\ns2,Bring two cups.\n"


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("said.csv").write_text(REFERENCES)


def saved(name, text, encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))
    return name


def counts(*arguments):
    result = CliRunner().invoke(app, ["score", *map(str, arguments)], catch_exceptions=False)
    pooled = list(csv.DictReader(io.StringIO(result.stdout), delimiter="\t"))[-1]
    return int(pooled["errors"]), int(pooled["words"])


@pytest.mark.parametrize(
    ("language", "encoding", "words"),
    [("cs", "cp1250", "čtyři červené růže"), ("tr", "cp1254", "yarın dağa çıkacağız")],
)
@pytest.mark.parametrize(
    ("name", "layout"), [("heard.csv", "utterance;response\r\nu1;{}\r\n"), ("heard", "u1 {}")]
)
def test_code_pages(language, encoding, words, name, layout):
    files = saved("said", f"u1 {words}"), saved(name, layout.format(words), encoding)
    assert counts(*files, "--language", language, "--strict") == (0, 3)


@pytest.mark.parametrize("path", sorted(EXPORTS.iterdir()), ids=lambda path: path.stem)
def test_exports(path):
    assert counts("said.csv", path) == (1, 7)


GORILLA = """utterance,Event Index,Participant Private ID,Zone Type,Response,Timed Out
,1,9001,,BEGIN TASK,
s1,2,9001,content_web_audio,AUDIO PLAY REQUESTED,
s1,3,9001,response_text_entry,the kettle is warm,
s1,4,9001,timelimit_screen,,1
s2,5,9001,content_web_audio,AUDIO PLAY REQUESTED,
s2,6,9001,timelimit_screen,,1
END OF FILE,,,,,
"""
JSPSYCH = """trial_type,trial_index,utterance,response
html-keyboard-response,0,,enter
audio-keyboard-response,1,s1,null
survey-text,2,s1,"{""heard"":""the kettle is warm""}"
audio-keyboard-response,3,s2,null
survey-text,4,s2,"{""heard"":\"\"\"\"}"
"""
QUALTRICS_WITHOUT_IDS = """StartDate,ResponseId,utterance,response
Start Date,Response ID,utterance,What did you hear?
today,R_a,s1,the kettle is warm
today,R_a,s2,
"""


@pytest.mark.parametrize("text", [GORILLA, JSPSYCH, QUALTRICS_WITHOUT_IDS])
def test_events_are_no_trials_but_a_trial_without_an_answer_is_one(text):
    assert counts("said.csv", saved("heard.csv", text)) == (3, 7)


def test_random_typing_with_corrections_gives_the_text_on_the_screen():
    rng, rows = random.Random(0), ["listener\tutterance\tresponse"]
    for listener in range(20):
        keys = ["{BACKSPACE}{SHIFT}"]
        for letter in "bring two cups":
            slips = rng.choices(["x", "{SPACE}", "{,}"], k=rng.randrange(3))
            keys += [*slips, "{BACKSPACE}" * len(slips), letter.replace(" ", "{SPACE}")]
        rows.append(f"{listener}\ts2\t{''.join(keys)}{{.}}{{ENTER}}")
    assert counts("said.csv", saved("heard.txt", "\r\n".join(rows), "utf-16")) == (0, 60)


@pytest.mark.parametrize(
    "cell",
    [
        '{"Q0": "bring two cups", "Q1": "very sure"}',
        "{'Q0': 'bring two cups'}",
        "{Q0:bring two cups}",
        "['b', 'r', 'space']",
        '[{"word": "bring"}]',
        "brng{LEFTARROW}{LEFTARROW}i",
        "bring{SPACE}{F1}",
        "bring two cups{HOME}",
        '{"Q0": "bring two cu',
        '["bring two',
    ],
)
def test_a_cell_whose_words_are_in_doubt_is_refused(cell):
    with pytest.raises(InputError, match=r"heard\.tsv, line 2: the response"):
        counts("said.csv", saved("heard.tsv", f"utterance\tresponse\ns2\t{cell}\n"))


@pytest.mark.parametrize(
    "record",
    [
        {"id": "s2", "text": "bring two caps", "duration": 1.2, "lang": "en"},
        {"audio_filepath": "s2", "text": "bring two cups", "pred_text": "bring two caps"},
        {"utterance": "s2", "response": "bring two caps\ud83d"},
    ],
)
def test_json_lines(record):
    heard = saved("heard.json", json.dumps(record))
    said = saved("said.jsonl", '// pilot\n{"id": "s2", "text": "Bring two cups."}\n\n')
    assert counts(said, heard, "--alignments", "out.tsv") == (1, 3)


@pytest.mark.parametrize("heard", ["bring two caps", "caps", "", "472", None, ["caps"]])
def test_the_reference_in_json_lines_is_never_taken_for_the_response(heard):
    record = {"id": "s2", "text": "bring two cups", "whisper": heard}
    with pytest.raises(InputError, match="line 1: there is no text under 'response'"):
        counts("said.csv", saved("heard.jsonl", json.dumps(record)))


@pytest.mark.parametrize("name", ["heard.trn", "heard.hyp"])
def test_sphinx_hypotheses(name):
    heard = saved(name, "<s> the(2) kettle is warm </s> (s1 -4120)\nbring two caps (s2 -33.5)\n")
    assert counts("said.csv", heard) == (1, 7)


OTHER_KINDS = {
    "stm": ";; made up\nrec1 1 ann 0.00 1.80 <o,f0,female> the kettle\nrec2 A 7 2 3.5 bring\n",
    "stm of whole seconds": "rec1 A ann 0 2 the kettle\n",
    "stm of numbered talkers": "f1 1 101 0 3 the kettle\nf2 left ann 0 2 bring\n",
    "ctm of whole seconds": "f1 1 0 3 the\nf2 1 3 2 kettle\n",
    "sentences after hyphens": "Est-ce que tu viens\nPeut-être demain soir\n",
    "sentences after numbers": "1984 was a year\n20 cats sat here\n2nd place\n",
    "ctm": "rec1 1 0.00 0.30 the 0.9\nrec2 1 0.30 0.50 kettle 0.8\n",
    "audacity": "0.000000\t1.800000\tthe kettle\n",
    "timit": "0 46797 The kettle is warm.\n",
    "srt": "1\n00:00:00,000 --> 00:00:01,800\nthe kettle\n",
    "vtt": "WEBVTT\n\n00:00.000 --> 00:01.800\nthe kettle\n",
    "whisper": "[00:00.000 --> 00:01.800] the kettle\n",
    "mlf": '#!MLF!#\n"*/s1.lab"\nthe\nkettle\n.\n',
    "textgrid": 'File type = "ooTextFile"\nObject class = "TextGrid"\n',
    "json": json.dumps([{"id": "s1", "text": "the kettle"}], indent=1),
    "json on one line": json.dumps([{"id": "s1", "text": "the kettle"}]),
    "json by id": json.dumps({"s1": "the kettle"}),
    "xml": '<?xml version="1.0"?>\n<u1>the kettle</u1>\n',
    "festival": '( s1 "the kettle" )\n',
    "bars": "s1|the kettle|the kettle\n",
    "commas": "s1,the kettle\ns2,bring two\n",
    "a speaker column": "s1\tann\tthe kettle\ns2\tbob\tbring two\n",
    "another header": "id\ttext\ns1\tthe kettle\n",
    "sentences": "The kettle is warm.\nBring two cups.\n",
    "sentences after a number": "2 kettles are warm\nbring two cups\n",
    "a wrapped line": "s1 the kettle\nis warm\ns2 bring two cups\n",
    "digit strings": "4 1 9\n7 3 3\n",
    "words": "kettle\ncups\n",
    "unspaced": "水壶很热，请小心。\n",
}


@pytest.mark.parametrize("kind", OTHER_KINDS)
def test_a_file_of_another_kind_is_never_scored_as_words(kind):
    name = saved("file.txt", OTHER_KINDS[kind])
    with pytest.raises(InputError, match=r"file\.txt, line \d"):
        counts(name, name)


@pytest.mark.parametrize(
    "text",
    ["1 4 1\n2 7 3\n", "1001 4 1\n1007 7 3\n", "a-b to do\nc_d a b\n", "owl\tto do\nhen\ta b\n"],
)
def test_ids_that_cannot_be_words(text):
    assert counts(saved("said", text), "said") == (0, 4)


def test_ids_that_are_words_are_shown_by_the_references():
    said = saved("said.csv", "utterance,text\nowl,owls hunt\n")
    assert counts(said, saved("heard", "owl owls\n")) == (1, 2)


@pytest.mark.parametrize("line", ["u{} a\n", "a (u{})\n"])
def test_more_than_a_million_lines_are_refused(line):
    name = saved("long", "".join(map(line.format, range(1_000_001))))
    with pytest.raises(InputError, match="limit of 1,000,000 rows"):
        counts("said.csv", name)


def rows(*arguments):
    result = CliRunner().invoke(app, ["score", "said.csv", *arguments], catch_exceptions=False)
    return list(csv.DictReader(io.StringIO(result.stdout), delimiter="\t"))


def test_json_lines_are_a_table_like_any_other():
    records = [
        {"utterance": "s1", "listener": "ann", "recognizer": None, "snr": 0, "response": "the"},
        *(
            {"utterance": id, "listener": None, "recognizer": "A", "snr": -5, "response": "two"}
            for id in ("s1", "s2")
        ),
    ]
    table = "utterance,listener,recognizer,snr,response\ns1,ann,,0,the\ns1,,A,-5,two\ns2,,A,-5,two"
    lines = "\n".join(map(json.dumps, records))
    assert rows(saved("heard.jsonl", lines)) == rows(saved("heard.csv", table))


@pytest.mark.parametrize(
    "cell",
    [
        '"{}"'.format(json.dumps(json.dumps({"Q0": "bring two caps"})).replace('"', '""')),
        json.dumps({"Q0": json.dumps({"text": "bring two caps"})}),
        "bring two caps{ESCAPE}",
        "bring two {COUGH} caps",
        "<|0.00|> bring two caps<|1.20|>",
        "[phone rings twice] bring two <overlap speech> caps",
    ],
)
def test_what_surrounds_the_words_is_not_scored(cell):
    assert counts("said.csv", saved("heard.tsv", f"utterance\tresponse\ns2\t{cell}\n")) == (1, 3)


@pytest.mark.parametrize("column", ["panel", "Lab", "site"])
def test_one_id_in_two_labs_is_two_people(column):
    heard = saved("heard.csv", f"{column},listener,utterance,response\nx,1,s1,a\ny,1,s1,\ny,2,s1,")
    assert [row["responder"] for row in rows(heard)] == ["x:1", "y:1", "2", "all"]


def test_a_recognizer_that_lacks_a_condition_is_not_pooled():
    lines = (f"{cell},{id},a" for cell in ("A,0", "A,10", "B,10") for id in ("s1", "s2"))
    heard = saved("heard.csv", "\n".join(["recognizer,snr,utterance,response", *lines]))
    assert [row["responder"] for row in rows(heard) if row["snr"] == "all"] == ["A", "all"]
