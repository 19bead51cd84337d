"""Training a GMM-HMM in a `condition`: `quiet`, `multi` or, if it is matched, such as `snr10`."""

from misheard.settings.base import QUIET
from misheard.study.definition import Study
from misheard.wiring.gmm_hmm.archives import trainee, training
from misheard.wiring.job import Job


def initialise(study: Study, *, recognizer: str, condition: str) -> Job:
    return Job(
        "gmm_hmm.initial.initialise",
        archives=[*training(study, recognizer, condition)],
        labelled=[*training(study, recognizer, condition, labelled=True)],
        features=trainee(study, recognizer).features,
        settings=trainee(study, recognizer).training,
        language=study.language_settings,
    )


def align(study: Study, *, recognizer: str, condition: str, round: str, shard: str) -> Job:
    folder = study.layout.training(recognizer, condition)
    return Job(
        "gmm_hmm.training.align",
        archive=[*training(study, recognizer, condition)][int(shard)],
        model=folder / f"round{int(round) - 1}/model.npz",
        lexicon=folder / "lexicon.txt",
        beam=trainee(study, recognizer).training.beam,
    )


def estimate(study: Study, *, recognizer: str, condition: str, round: str = "") -> Job:
    """Re-estimate in a round, by default the last."""
    folder, settings = study.layout.training(recognizer, condition), trainee(study, recognizer)
    number = int(round or settings.training.rounds)
    return Job(
        "gmm_hmm.training.estimate",
        archives=[*training(study, recognizer, condition)],
        alignments=[folder / f"round{number}/shard{shard}.ark" for shard in range(study.shards)],
        previous=folder / f"round{number - 1}/model.npz",
        settings=settings.training,
        number=number,
        language=study.language_settings,
    )


def train_closed_sets(study: Study, *, recognizer: str, condition: str) -> Job:
    is_premixed = study.role(*study.parts_played(recognizer)[0]).design.premixed
    in_quiet = study.layout.training(recognizer, QUIET) / "closed-sets-alignment.ark"
    return Job(
        "gmm_hmm.closed_set_training.train",
        archives=[*training(study, recognizer, condition)],
        quiet_alignments=[] if condition == QUIET or is_premixed else [in_quiet],
        features=trainee(study, recognizer).features,
        settings=trainee(study, recognizer).training,
    )
