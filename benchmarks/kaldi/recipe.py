"""Features, training, decoding, MLLR and fMLLR, with the settings of Kaldi's standard recipe."""

from collections.abc import Collection, Sequence
from itertools import pairwise

import pandas as pd

from benchmarks.kaldi.language import PHONES, SILENCE_IDS, write_lexicon_fst, write_phone_set
from benchmarks.kaldi.shell import Shell
from misheard.language.lexicon import Lexicon
from misheard.language.pronunciation import pronounce
from misheard.settings.base import Language

SEED_UTTERANCES = 500
SEARCH = "--beam=13 --max-active=7000 --acoustic-scale=0.125"
FIRST_PASS = "--beam=10 --max-active=2000 --acoustic-scale=0.125"


def write_data(shell: Shell, name: str, rows: pd.DataFrame) -> None:
    """Deal the talkers of a table with `wav` out to the jobs, the longest first."""
    loads_s, job_of = [0.0] * shell.jobs, {}
    durations_s = rows["duration_s"].astype(float).groupby(rows["speaker"]).sum()
    for talker, duration_s in durations_s.sort_values(ascending=False).items():
        job_of[talker] = loads_s.index(min(loads_s))
        loads_s[job_of[talker]] += duration_s
    for job, part in rows.sort_values("utterance").groupby(rows["speaker"].map(job_of)):
        for file, column in (("wav.scp", "wav"), ("utt2spk", "speaker"), ("text", "words")):
            if column in part:
                shell.write(f"{name}/{job}/{file}", part[["utterance", column]].to_numpy())
        by_talker = part.groupby("speaker")["utterance"]
        shell.write(f"{name}/{job}/spk2utt", ([talker, *own] for talker, own in by_talker))


def prepare_training(shell: Shell, rows: pd.DataFrame) -> None:
    """Write the training data and its lexicon. A word that CMUdict lacks is spoken noise."""
    pronounced, generated = pronounce(sorted({*" ".join(rows["text"]).split()}), Language())
    listed = {word: forms for word, forms in pronounced.items() if word not in generated}
    lexicon = {"<unk>": [("SPN",)]} | listed
    numbers = {word: str(number) for number, word in enumerate(lexicon, 1)}
    words = [" ".join(numbers.get(word, "1") for word in text.split()) for text in rows["text"]]
    rows = rows.assign(words=words, duration_s=rows["duration_s"].astype(float))
    write_data(shell, "train", rows)
    write_data(shell, "short", rows.nsmallest(SEED_UTTERANCES, "duration_s"))
    write_phone_set(shell)
    write_lexicon_fst(shell, lexicon, "lexicon", marked=False)


def extract_features(shell: Shell, name: str) -> None:
    data = f"{name}/JOB"
    shell.each(
        f"""compute-mfcc-feats --use-energy=false scp:{data}/wav.scp
        ark,scp:{data}/feats.ark,{data}/feats.scp""",
        f"compute-cmvn-stats --spk2utt=ark:{data}/spk2utt scp:{data}/feats.scp ark:{data}/cmvn.ark",
    )


def train(shell: Shell) -> None:
    """Go from a flat start to tied triphones in `tri.mdl`."""
    shell.each(
        "cat train/*/cmvn.ark > short/JOB/cmvn.ark",
        "sort train/*/feats.scp | join -o 1.1,1.2 - short/JOB/utt2spk > short/JOB/feats.scp",
    )
    _train_monophones(shell)
    _compile_transcripts(shell, "train", "mono")
    _align(shell, "train", "mono", beam=10)
    _tie_triphones(shell)
    _compile_transcripts(shell, "train", "tri")
    _iterate(shell, "train", "tri", passes=35, growing=25, gaussians=10_000, realign=(10, 20, 30))


def decode(shell: Shell, name: str, lexicon: Lexicon) -> dict[str, str]:
    """Return each utterance's words."""
    command = f"gmm-decode-faster {SEARCH} tri.mdl graph{len(lexicon)}.fst {_features(name)}"
    return _words(shell, command, name, lexicon)


def decode_mllr(shell: Shell, names: Sequence[str], lexicon: Lexicon) -> list[dict[str, str]]:
    """Decode each data set in turn with the transforms of the one before, adapt, and decode it."""

    def with_transforms(name: str, source: str) -> dict[str, str]:
        command = f"""gmm-decode-faster-regtree-mllr {SEARCH} --utt2spk=ark:{name}/JOB/utt2spk
        tri.mdl vector{len(lexicon)}.fst classes.tree {_features(name)} ark:{source}/JOB/mllr.ark"""
        return _words(shell, command, name, lexicon) if source else decode(shell, name, lexicon)

    shell.run("gmm-make-regtree --max-leaves=1 tri.mdl classes.tree")
    answers = []
    for before, name in pairwise(["", *names]):
        with_transforms(name, before)
        shell.each(
            f"""ali-to-post ark:{name}/JOB/ali.ark ark:- | gmm-est-regtree-mllr
            --spk2utt=ark:{name}/JOB/spk2utt tri.mdl {_features(name)} ark:- classes.tree
            ark:{name}/JOB/mllr.ark"""
        )
        answers.append(with_transforms(name, name))
    return answers


def decode_fmllr(shell: Shell, names: Sequence[str], lexicon: Lexicon) -> list[dict[str, str]]:
    """The same chain, transforming the features, so that the ordinary decoder serves.

    As in Kaldi's own script, the first pass has a narrower search and silence hardly counts.
    """

    def with_transforms(name: str, source: str, search: str) -> dict[str, str]:
        transform = f"transform-feats --utt2spk=ark:{name}/JOB/utt2spk ark:{source}/JOB/fmllr.ark"
        features = _features(name, then=f" {transform} ark:- ark:- |" if source else "")
        command = f"gmm-decode-faster {search} tri.mdl graph{len(lexicon)}.fst {features}"
        return _words(shell, command, name, lexicon)

    answers = []
    for before, name in pairwise(["", *names]):
        with_transforms(name, before, FIRST_PASS)
        shell.each(
            f"""ali-to-post ark:{name}/JOB/ali.ark ark:-
            | weight-silence-post 0.01 {SILENCE_IDS} tri.mdl ark:- ark:- | gmm-est-fmllr
            --spk2utt=ark:{name}/JOB/spk2utt tri.mdl {_features(name)} ark:-
            ark:{name}/JOB/fmllr.ark"""
        )
        answers.append(with_transforms(name, name, SEARCH))
    return answers


def _words(shell: Shell, command: str, name: str, lexicon: Lexicon) -> dict[str, str]:
    """Run a decoder, which also leaves its alignment."""
    lines = map(str.split, shell.each(f"{command} ark,t:- ark:{name}/JOB/ali.ark").splitlines())
    words = ["", *lexicon]
    return {utterance: " ".join(words[int(n)] for n in numbers) for utterance, *numbers in lines}


def _features(name: str, job: str = "JOB", then: str = "") -> str:
    data = f"{name}/{job}"
    return f"""'ark:apply-cmvn --utt2spk=ark:{data}/utt2spk ark:{data}/cmvn.ark
    scp:{data}/feats.scp ark:- | add-deltas ark:- ark:- |{then}'"""


def _train_monophones(shell: Shell) -> None:
    shell.run(
        f"""gmm-init-mono --shared-phones=sets.int --train-feats={_features("short", "0")} topo 39
        mono.mdl mono.tree"""
    )
    _compile_transcripts(shell, "short", "mono")
    shell.each(
        f"""align-equal-compiled ark:short/JOB/graphs.ark {_features("short")}
        ark:short/JOB/ali.ark"""
    )
    _reestimate(shell, "short", "mono", "--min-gaussian-occupancy=3")
    realign = (*range(1, 11), 12, 14, 16, 18, 20, 23, 26, 29, 32, 35, 38)
    _iterate(shell, "short", "mono", passes=40, growing=30, gaussians=1000, realign=realign)


def _tie_triphones(shell: Shell) -> None:
    shell.each(
        f"""acc-tree-stats --ci-phones={SILENCE_IDS} mono.mdl {_features("train")}
        ark:train/JOB/ali.ark train/JOB/tree.acc"""
    )
    shell.run(
        "sum-tree-stats tree.acc train/*/tree.acc",
        "cluster-phones tree.acc sets.int questions.int",
        "cat positions.int >> questions.int",
        "compile-questions topo questions.int questions.qst",
        "build-tree --max-leaves=2000 tree.acc roots.int questions.qst topo tri.tree",
        "gmm-init-model --write-occs=tri.occs tri.tree tree.acc topo tri.mdl",
        "gmm-mixup --mix-up=2000 tri.mdl tri.occs tri.mdl",
    )
    shell.each(
        "convert-ali mono.mdl tri.mdl tri.tree ark:train/JOB/ali.ark ark:train/JOB/converted.ark",
        "mv train/JOB/converted.ark train/JOB/ali.ark",
    )


def _compile_transcripts(shell: Shell, name: str, model: str) -> None:
    shell.each(
        f"""compile-train-graphs {model}.tree {model}.mdl lexicon.fst ark:{name}/JOB/text
        ark:{name}/JOB/graphs.ark"""
    )


def _iterate(
    shell: Shell,
    name: str,
    model: str,
    *,
    passes: int,
    growing: int,
    gaussians: int,
    realign: Collection[int],
) -> None:
    first = int(shell.run(f"gmm-info {model}.mdl").split()[-1])
    for done in range(1, passes):
        if done in realign:
            _align(shell, name, model, beam=6 if done == 1 else 10)
        size = first + (gaussians - first) * min(done - 1, growing) // growing
        _reestimate(shell, name, model, f"--mix-up={size}")


def _align(shell: Shell, name: str, model: str, *, beam: int) -> None:
    shell.each(
        f"""gmm-align-compiled --acoustic-scale=0.1 --self-loop-scale=0.1 --beam={beam}
        --retry-beam={4 * beam} 'gmm-boost-silence --boost=1.25 {PHONES["SIL"]} {model}.mdl - |'
        ark:{name}/JOB/graphs.ark {_features(name)} ark:{name}/JOB/ali.ark"""
    )


def _reestimate(shell: Shell, name: str, model: str, options: str) -> None:
    shell.each(
        f"gmm-acc-stats-ali {model}.mdl {_features(name)} ark:{name}/JOB/ali.ark {name}/JOB/gmm.acc"
    )
    shell.run(
        f"""gmm-sum-accs - {name}/*/gmm.acc
        | gmm-est {options} --power=0.25 {model}.mdl - {model}.mdl"""
    )
