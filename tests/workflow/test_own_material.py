"""Studies of a user's own language and stimuli, here in synthetic speech."""

import shutil
import subprocess
import sys

import numpy as np
import pytest
import soundfile
from running import ONE_CONDITION, Workspace, speak_sentences

from misheard.language.lexicon import phones_of, read_lexicon
from misheard.language.vocabulary import commonest_words
from misheard.settings.base import Language

pytestmark = pytest.mark.slow

PEAK_MB = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1000)
"""


def test_a_dutch_study_of_premixed_stimuli(tmp_path):
    words = commonest_words(50, Language(code="nl"))
    speak_sentences(tmp_path / "speech", language="nl", words=words, sentences=30)
    rows = ["File;Talker;SNR;Transcript"]
    for number, path in enumerate(sorted(tmp_path.glob("speech/m3/*.wav"))):
        if number % 2:
            samples, rate_hz = soundfile.read(path)
            noise = np.random.default_rng(number).normal(0, samples.std(), len(samples))
            soundfile.write(path, samples + noise, rate_hz)
        snr = "0 dB" if number % 2 else "Quiet"
        rows.append(f"{path.relative_to(tmp_path)};m3;{snr};{path.with_suffix('.txt').read_text()}")
    (tmp_path / "mixed.csv").write_text("\r\n".join(rows), encoding="utf-8-sig")

    study = Workspace(tmp_path)
    study.config["language"] = "nl"
    study.config["corpora"]["test"] = {"format": "table", "path": "mixed.csv"}
    study.config["experiments"]["null-grammar"]["noise"] = {"type": "premixed"}
    study.run()
    wer = study.rates("null-grammar", "triphone")
    assert wer["quiet", "none", "original"] < 35 < wer["0", "none", "original"]
    assert study.table("null-grammar/trials.tsv")["snr"].tolist() == ["quiet", "0"] * 15
    lexicon = read_lexicon(study.results / "null-grammar/vocabularies/50.txt")
    assert "niet" in lexicon
    assert not any(phone.isupper() for phone in phones_of(lexicon))


def test_ten_minute_utterances_train_and_decode_in_little_memory(workspace):
    for talker in ("m3", "m1"):
        folder = workspace.folder / "speech" / talker
        paths = sorted(folder.glob("*.wav"))
        samples = np.concatenate([soundfile.read(path, dtype="int16")[0] for path in paths])
        text = " ".join(path.with_suffix(".txt").read_text() for path in paths)
        copies = 600 * 16_000 // len(samples) + 1
        if talker == "m3":
            shutil.rmtree(folder)
            folder.mkdir()
        soundfile.write(folder / f"{talker}-long.wav", np.tile(samples, copies), 16_000)
        (folder / f"{talker}-long.txt").write_text(" ".join([text] * copies))
    # The model is now mostly of one synthetic voice, which fits another so badly that paths stray.
    workspace.config["recognizers"]["triphone"]["decoding"] = {"beam": 1000}
    command = [sys.executable, "-c", PEAK_MB, *workspace.command(ONE_CONDITION)]
    done = subprocess.run(command, cwd=workspace.folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert int(done.stdout.split()[-1]) < 1500
    assert workspace.table("training/triphone/quiet/unaligned.tsv").empty
    score = workspace.table("null-grammar/triphone/vocab50/snrquiet/score.tsv")
    assert int(score["words"].item()) > 1000
    assert float(score["wer"].item()) < 25
