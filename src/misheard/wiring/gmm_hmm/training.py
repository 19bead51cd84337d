"""Training a GMM-HMM in a `condition`: `quiet`, `multi` or, if it is matched, such as `snr10`."""

from pathlib import Path

from misheard.settings.base import QUIET
from misheard.study.definition import Study
from misheard.wiring.gmm_hmm import archives
from misheard.wiring.gmm_hmm.archives import paths, trainee
from misheard.wiring.job import Job


def initialise(study: Study, *, recognizer: str, condition: str) -> Job:
    settings = trainee(study, recognizer)
    return Job(
        "gmm_hmm.initial.initialise",
        {
            "archives": shards(study, recognizer, condition),
            "labelled": paths(archives.training(study, recognizer, condition, labelled=True)),
        },
        {
            "features": settings.features,
            "settings": settings.training,
            "language": study.language_settings,
        },
    )


def align(study: Study, *, recognizer: str, condition: str, round: str, shard: str) -> Job:
    folder = study.layout.training(recognizer, condition)
    return Job(
        "gmm_hmm.training.align",
        {
            "archive": shards(study, recognizer, condition)[int(shard)],
            "model": folder / f"round{int(round) - 1}/model.npz",
            "lexicon": folder / "lexicon.txt",
        },
        {"beam": trainee(study, recognizer).training.beam},
    )


def estimate(study: Study, *, recognizer: str, condition: str, round: str) -> Job:
    folder = study.layout.training(recognizer, condition)
    aligned = [folder / f"round{round}/shard{shard}.ark" for shard in range(study.shards)]
    return Job(
        "gmm_hmm.training.estimate",
        {
            "archives": shards(study, recognizer, condition),
            "alignments": aligned,
            "losses": [path.with_suffix(".tsv") for path in aligned],
            "previous": folder / f"round{int(round) - 1}/model.npz",
        },
        {
            "settings": trainee(study, recognizer).training,
            "number": int(round),
            "language": study.language_settings,
        },
    )


def train(study: Study, *, recognizer: str, condition: str) -> Job:
    """The last round."""
    last = str(trainee(study, recognizer).training.rounds)
    return estimate(study, recognizer=recognizer, condition=condition, round=last)


def train_closed_sets(study: Study, *, recognizer: str, condition: str) -> Job:
    settings = trainee(study, recognizer)
    noise = study.experiments[study.parts_played(recognizer)[0][0]].noise
    is_added = condition != QUIET and noise.type != "premixed"
    in_quiet = study.layout.training(recognizer, QUIET) / "closed-sets-alignment.ark"
    return Job(
        "gmm_hmm.closed_set_training.train",
        {
            "archives": shards(study, recognizer, condition),
            "quiet_alignments": [in_quiet] if is_added else [],
        },
        {"features": settings.features, "settings": settings.training},
    )


def shards(study: Study, recognizer: str, condition: str) -> list[Path]:
    return paths(archives.training(study, recognizer, condition))
