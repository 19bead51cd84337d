import random
import re
import shutil
import subprocess
import tracemalloc

import pytest

from misheard.scoring import alignment
from misheard.scoring.alignment import align


@pytest.fixture(params=["interpreted", "compiled"])
def either_way(request, monkeypatch):
    way = alignment._align if request.param == "interpreted" else alignment._ALIGNER._compiled
    monkeypatch.setattr(alignment, "_ALIGNER", way)


@pytest.mark.parametrize(
    ("reference", "response", "operations"),
    [
        ("ab", "ba", "DCI"),
        ("abc", "asxc", "CISC"),
        ("ab", "c", "DS"),
        ("aa", "a", "DC"),
        ("a", "aa", "IC"),
        ("abc", "xya", "SSS"),
        ("abcde", "xyzab", "IIICCDDD"),
        ("ab", "", "DD"),
        ("", "ab", "II"),
        ("", "", ""),
    ],
)
def test_ties_fall_as_in_sclite(reference, response, operations, either_way):
    assert align(reference, response) == operations


@pytest.mark.skipif(not shutil.which("sctk"), reason="needs sctk, which provides sclite")
def test_random_pairs_match_sclite_operation_by_operation(tmp_path, either_way):
    rng = random.Random(0)
    # The long ones cross the boundaries of several blocks.
    lengths = [rng.randint(1, 12) for _ in range(1000)] + [63, 64, 65, 128, 129, 300] * 2
    pairs = [
        (rng.choices("abcd", k=length), rng.choices("abcde", k=rng.randint(0, 2 * length)))
        for length in lengths
    ]
    for side, name in enumerate(["ref", "hyp"]):
        lines = (f"{' '.join(pair[side])} (s_{number})\n" for number, pair in enumerate(pairs))
        (tmp_path / name).write_text("".join(lines))
    command = ["sctk", "sclite", "-r", "ref", "trn", "-h", "hyp", "trn", "-i", "spu_id"]
    sgml = subprocess.check_output([*command, "-o", "sgml", "stdout"], cwd=tmp_path, text=True)
    paths = re.findall(r'<PATH id="\(s_(\d+)\)".*\n(.*)\n', sgml)
    assert len(paths) == len(pairs)
    for number, items in paths:
        assert align(*pairs[int(number)]) == "".join(item[0] for item in items.split(":"))


def test_ten_minutes_of_phones_need_little_memory():
    reference = [str(number) for number in range(7000)]
    response = [*reference[:1000], *reference[1010:6000], "x", *reference[6000:]]
    align(reference[:500], response[:500])  # Enough to load the kernel.
    tracemalloc.start()
    operations = align(reference, response)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert operations == "C" * 1000 + "D" * 10 + "C" * 4990 + "I" + "C" * 1000
    assert peak < len(reference) * len(response) / 4
