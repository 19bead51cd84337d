"""Training one of a GMM-HMM's models. Its `condition` is the name of an `Exposure`."""

from misheard.recognizers.gmm_hmm.exposure import in_quiet
from misheard.study.definition import Study
from misheard.wiring.gmm_hmm.archives import Trainee
from misheard.wiring.job import Job


def initialise(study: Study, *, recognizer: str, condition: str) -> Job:
    trainee = Trainee(study, recognizer, condition)
    return Job(
        "gmm_hmm.initial.initialise",
        **trainee.speech(),
        labelled=[*trainee.archives(labelled=True)],
        features=trainee.settings.features,
        settings=trainee.settings.training,
        language=study.language_settings,
    )


def align(study: Study, *, recognizer: str, condition: str, round: str, shard: str) -> Job:
    trainee = Trainee(study, recognizer, condition)
    return Job(
        "gmm_hmm.training.align",
        archive=[*trainee.archives()][int(shard)],
        without=trainee.exposure.without,
        model=trainee.folder / f"round{int(round) - 1}/model.npz",
        lexicon=trainee.folder / "lexicon.txt",
        beam=trainee.settings.training.beam,
    )


def estimate(study: Study, *, recognizer: str, condition: str, round: str = "") -> Job:
    """Re-estimate in a round, by default the last."""
    trainee = Trainee(study, recognizer, condition)
    number = int(round or trainee.settings.training.rounds)
    return Job(
        "gmm_hmm.training.estimate",
        **trainee.speech(),
        alignments=[trainee.folder / f"round{number}/shard{n}.ark" for n in range(study.shards)],
        previous=trainee.folder / f"round{number - 1}/model.npz",
        settings=trainee.settings.training,
        number=number,
        language=study.language_settings,
    )


def train_closed_sets(study: Study, *, recognizer: str, condition: str) -> Job:
    trainee = Trainee(study, recognizer, condition)
    quiet = in_quiet(trainee.exposure, trainee.role).name
    alignment = study.layout.training(recognizer, quiet) / "closed-sets-alignment.ark"
    return Job(
        "gmm_hmm.closed_set_training.train",
        **trainee.speech(),
        quiet_alignments=[] if condition == quiet or trainee.role.design.premixed else [alignment],
        features=trainee.settings.features,
        settings=trainee.settings.training,
    )
