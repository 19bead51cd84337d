"""Tables and folders, and through them the selection and the checks that all formats share."""

import shutil
from pathlib import Path

import pytest
from reading_corpora import corpus, manifest, problems

from misheard.corpora import formats
from misheard.corpora.formats import survey
from misheard.corpora.manifest import COLUMNS, read_utterance
from misheard.errors import InputError
from misheard.jobs.corpora import write_manifest
from misheard.settings.base import Language
from misheard.tables import read_tsv

INPUTS = Path(__file__).parents[1] / "inputs"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(INPUTS / "kaldi/audio", tmp_path / "mes données")


@pytest.fixture
def table(folder):
    def write(*lines, encoding="utf-8"):
        (folder / "corpus.csv").write_text("\n".join(lines), encoding)
        return folder / "corpus.csv"

    return write


@pytest.fixture
def three_rows(table):
    return table(
        "utterance,audio,text,speaker,sex,snr",
        "a,kites.wav,Red kites,007,female,quiet",
        "b,bread.wav,Warm bread,7,male,-10",
        "c,both.wav,Both,NA,female,-10",
    )


def test_a_table_as_a_spreadsheet_saves_it(table, folder):
    path = table(
        "My recordings;;;;;;",
        "File;Transcript;Talker;SNR;Vocabulary;Trial;Start",
        ".\\kites.wav;Red kites, 2 of them!;A;−2,5 dB;1.000;1;",
        f"{folder}/both.wav;Don’t sell;B;Quiet;2000,0;2;1,5",
        encoding="utf-16",
    )
    found = manifest("table", path)
    assert list(found) == [*COLUMNS, "snr", "vocabulary", "corpus_trial"]
    assert found.drop(columns=["audio", "end_s", "channel"]).values.tolist() == [
        ["kites", "A", "", "1.5", "red kites two of them", "-2.5", "1000", "1"],
        ["both_1.5", "B", "1.5", "1.42075", "don't sell", "quiet", "2000", "2"],
    ]
    assert len(read_utterance(found.iloc[1])) == 22_732


def test_segment_columns_are_never_passed_over(table):
    rows = ["a,both.wav,red,A,0,1.5", "b,both.wav,warm,A,1.5,2.5"]
    path = table("id,audio,text,speaker,Start S,End (s)", *rows)
    assert manifest("table", path)["duration_s"].tolist() == ["1.5", "1.0"]
    path = table("id,audio,text,speaker,onset_ms,offset_ms", *rows)
    assert "'onset_ms' seems to say where" in problems("table", path)[0]


def test_rows_are_not_lost_to_a_capital_letter(table):
    path = table("audio,text,speaker,sex", "kites.wav,red,A,male", "bread.wav,warm,B,Male")
    assert "spell their sex 'Male'" in problems("table", path, where={"sex": "male"})[0]


def test_text_is_normalised_in_the_studys_language(table):
    path = table("audio,text,speaker", "kites.wav,2 Vliegers,A")
    assert manifest("table", path, language="nl")["text"].tolist() == ["twee vliegers"]


def test_any_id_survives_the_job_and_names_no_file(table, tmp_path):
    ids = ["E", "e", "a:", "../../up", "=1+1", "007", "two words", "NA", "ü"]
    path = table("utterance,audio,text,speaker", *(f"{id},kites.wav,red,{id}" for id in ids))
    output = tmp_path / "results/manifest.tsv"
    write_manifest(
        manifest=output, corpus=corpus("table", path), language=Language(), stamp="", threads=2
    )
    assert read_tsv(output)["utterance"].tolist() == read_tsv(output)["speaker"].tolist() == ids
    assert list(output.parent.iterdir()) == [output]


def test_all_problems_are_named_at_once_and_nothing_is_written(table, folder):
    (folder / "cut.wav").write_bytes((folder / "kites.wav").read_bytes()[:9000])
    path = table(
        "utterance,audio,text,speaker,snr",
        "good,kites.wav,red,A,0",
        "u3,absent.wav,red,A,0",
        "u4,cut.wav,red,A,0",
        f"u5,{INPUTS}/wav/all-zeros.wav,red,A,0",
        "u6,corpus.csv,red,A,0",
        "u7,kites.wav,...,A,0",
        "u8,kites.wav,red,,",
        "u9,kites.wav,red,A,loud",
        "good,bread.wav,warm,A,0",
    )
    expected = [
        r"good is there twice: .*line 2 and .*line 10",
        r"line 3: u3: .*absent\.wav: no such audio file",
        r"line 4: u4: .*cut\.wav: the audio is truncated",
        r"line 5: u5: .*all-zeros\.wav: the audio is silent",
        r"line 6: u6: .*not audio",
        r"line 7: u7: the transcript has no words",
        r"line 8: the speaker is blank; the snr is blank",
        r"line 9: snr: .*'loud'",
    ]
    assert len(problems("table", path)) == len(expected)
    output = folder / "manifest.tsv"
    with pytest.raises(InputError, match="(?s)" + ".*".join(expected)):
        write_manifest(
            manifest=output, corpus=corpus("table", path), language=Language(), stamp="", threads=2
        )
    assert not output.exists()


def test_telephone_speech_is_warned_of(table, caplog):
    manifest("table", table("audio,text,speaker", f"{INPUTS}/wav/telephone-8000.wav,otter,A"))
    assert "upper band is empty: 'telephone-8000'" in caplog.text


@pytest.mark.parametrize(
    ("keys", "utterances"),
    [
        ({"speakers": ["007", "NA"]}, "ac"),
        ({"speakers": 7}, "b"),
        ({"exclude_speakers": ["007"]}, "bc"),
        ({"utterances": ["c", "a"]}, "ac"),
        ({"where": {"Sex": ["female"], "snr": [-10.0]}}, "c"),
    ],
)
def test_selection(three_rows, keys, utterances):
    assert "".join(manifest("table", three_rows, **keys)["utterance"]) == utterances


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"exclude_speakers": ["07"]}, "no speaker '07'; it has '007', '7', 'NA'"),
        ({"utterances": ["a", "z"]}, "no utterance 'z'"),
        ({"where": {"gender": "male"}}, "no column 'gender'"),
        ({"where": {"sex": "male", "snr": "quiet"}}, "no utterance of the corpus meets"),
    ],
)
def test_a_selection_that_misses_stops_before_any_work(three_rows, keys, message):
    with pytest.raises(InputError, match=message):
        survey(corpus("table", three_rows, **keys))


def test_the_stamp_follows_the_selected_audio_and_text_only(three_rows, folder):
    settings = corpus("table", three_rows, utterances=["a"])
    before = survey(settings).stamp
    (folder / "bread.wav").touch()
    assert survey(settings).stamp == before
    (folder / "kites.wav").touch()
    touched = survey(settings).stamp
    three_rows.write_text(three_rows.read_text().replace("Red", "Blue"))
    assert len({before, touched, survey(settings).stamp}) == 3


def test_too_many_utterances_are_refused(three_rows, monkeypatch):
    monkeypatch.setattr(formats, "MAX_UTTERANCES", 2)
    assert problems("table", three_rows) == ["3 utterances are past the limit of 2"]


def test_a_closed_set_of_words_needs_no_further_columns(table):
    path = table("audio,text,speaker", "kites.wav,Kites,A", "bread.wav,bread,A")
    assert "target" not in manifest("table", path)
    found = manifest("table", path, closed_set=True).iloc[:, len(COLUMNS) :]
    assert found.to_dict("list") == {
        "closed_set": ["all", "all"],
        "target": ["kites", "bread"],
        "ipa": ["kites", "bread"],
        "category": ["other", "other"],
        "phones": ["K AY T S", "B R EH D"],
    }


def test_targets_and_phones_keep_their_case(table):
    path = table(
        "audio,text,speaker,target,phones,category",
        "kites.wav,dedd,A,E,d E d,Vowel",
        "bread.wav,dehd,A,e,d e d,vowel",
    )
    assert manifest("table", path)[["target", "phones", "category"]].values.tolist() == [
        ["E", "d E d", "vowel"],
        ["e", "d e d", "vowel"],
    ]


def test_a_closed_set_without_a_choice_is_refused(table):
    path = table("audio,text,speaker,closed_set", "kites.wav,red,A,x", "bread.wav,warm,A,y")
    assert "two or more targets" in problems("table", path)[0]


def test_a_folder_with_a_subfolder_for_each_talker(tmp_path):
    for name, transcript, encoding in [
        ("anna/day 1/one.WAV", "one.TXT", "utf-16"),
        ("ben/one.wav", "one.lab", "utf-8-sig"),
        ("ben/two.wav", "two.wav.txt", "ascii"),
    ]:
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(INPUTS / "kaldi/audio/kites.wav", path)
        path.with_name(transcript).write_text("Red kites\r\nclimb.\r\n", encoding)
        path.with_name(f"._{path.name}").write_text("what macOS adds")
    (tmp_path / "ben/loop").symlink_to(tmp_path)
    assert manifest("folder", tmp_path)[["utterance", "speaker", "text"]].values.tolist() == [
        ["anna_day 1_one", "anna", "red kites climb"],
        ["ben_one", "ben", "red kites climb"],
        ["ben_two", "ben", "red kites climb"],
    ]


def test_a_flat_folder(folder):
    (folder / "both.wav").rename(folder / "s2_both.wav")
    (folder / "kites.txt").write_text("red")
    (folder / "bread.txt").write_text("0 22732 Warm bread")
    first, second = problems("folder", folder)
    assert "bread.txt seems to begin with times" in first
    assert "s2_both.wav has no transcript" in second

    for stem in ("bread", "s2_both"):
        (folder / f"{stem}.txt").write_text("warm")
    assert set(manifest("folder", folder)["speaker"]) == {"mes données"}
    assert manifest("folder", folder, speaker_from="name")["speaker"].tolist()[2] == "s2"


@pytest.mark.parametrize(
    ("format", "keys"),
    [
        ("table", {}),
        ("folder", {}),
        ("kaldi", {}),
        ("librispeech", {"subset": "dev-other"}),
        ("hillenbrand", {"part": "test"}),
        ("ollo", {"part": "test"}),
        ("timit", {"set": "core"}),
        ("wsj", {"set": "si84"}),
    ],
)
def test_a_missing_corpus_is_named_before_any_work(tmp_path, format, keys):
    with pytest.raises(InputError, match="nowhere"):
        survey(corpus(format, tmp_path / "nowhere", **keys))
