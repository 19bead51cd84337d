import shutil
from collections import Counter

import pytest
from fake_corpora import build_ollo
from reading_corpora import manifest, problems

from misheard.corpora.logatomes import LOGATOMES


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return build_ollo(tmp_path_factory.mktemp("ollo"), speakers_per_group=3, logatomes=(6, 13, 111))


def test_the_inventory():
    spellings = {4: "acka", 56: "ollo", 74: "kakk", 127: "died", 150: "puhp"}
    assert {number: LOGATOMES[number].spelling for number in spellings} == spellings
    assert len({logatome.spelling for logatome in LOGATOMES.values()}) == 150
    assert LOGATOMES[127].phones == ("d", "i", "d")
    sets = Counter(logatome.columns()["closed_set"].lower() for logatome in LOGATOMES.values())
    assert Counter(sets.values()) == {14: 5, 10: 8}


def test_a_man_and_a_woman_of_each_dialect_are_tested_in_one_style(root):
    test, train = (manifest("ollo", root, part=part) for part in ("test", "train"))
    assert test[["speaker", "dialect", "sex", "style"]].drop_duplicates().values.tolist() == [
        ["S01F", "No dialect", "female", "V6"],
        ["S02M", "No dialect", "male", "V6"],
        ["S04M", "Bavarian", "male", "V6"],
        ["S05F", "Bavarian", "female", "V6"],
    ]
    assert train.groupby("speaker").size().to_dict() == {"S03F": 6, "S06M": 6}
    assert test[["text", "closed_set", "target", "ipa", "phones"]].values.tolist()[:3] == [
        ["assa", "a_a", "s", "s", "a s a"],
        ["ascha", "a_a", "S", "ʃ", "a S a"],
        ["dahd", "d_d", "a:", "aː", "d a: d"],
    ]


def test_the_test_talkers_and_style_are_settings(root):
    test = manifest("ollo", root, part="test", test_speakers=["s03", 6], test_style=1)
    assert set(zip(test["speaker"], test["style"], strict=True)) == {("S03F", "V1"), ("S06M", "V1")}
    train = manifest("ollo", root, part="train", test_speakers=["S03F"])
    assert set(train["speaker"]) == {"S01F", "S02M", "S04M", "S05F", "S06M"}
    assert "no test talker 'S40M'" in problems("ollo", root, part="train", test_speakers="S40M")[0]
    assert "no style V2 for 'S01F'" in problems("ollo", root, part="test", test_style=2)[0]


def test_dialects_come_from_any_suffix_or_from_a_table(root, tmp_path):
    for folder, name in [("S01F_NO", "s01f_xy"), ("S02M_NO", "S02M")]:
        shutil.copytree(root / "OLLO2.0_NO" / folder, tmp_path / name)
    assert "dialect of 'S02M'" in problems("ollo", tmp_path, part="test")[0]
    (tmp_path / "talkers.csv").write_text("speaker,dialect\nS02,EF\n")
    test = manifest("ollo", tmp_path, part="test", speaker_table=tmp_path / "talkers.csv")
    assert set(test["dialect"]) == {"XY", "East Frisian"}
