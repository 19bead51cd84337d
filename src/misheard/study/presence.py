"""Whether the files that a study names are there. Quick enough to ask before every run."""

from collections.abc import Iterator
from pathlib import Path

from misheard.corpora.formats import corpus_file
from misheard.errors import InputError
from misheard.recognizers.pretrained.base import require_extra
from misheard.settings.experiments import BaseExperiment
from misheard.settings.gmm_hmm import GmmHmm
from misheard.stimuli.talkers import refuse_shared_talkers
from misheard.study.definition import Study


def survey_study(study: Study) -> None:
    """Survey each corpus that a study uses, or say in one error why it cannot run."""
    problems, surveys = list(absences(study)), {}
    for name in study.used_corpora():
        try:
            surveys[name] = study.survey(name)
        except InputError as error:
            problems.append(str(error))
    if problems:
        raise InputError("\n".join(dict.fromkeys(problems)))
    for name, experiment in study.experiments.items():
        if surveys[experiment.corpus].states_snrs:
            refuse_unexplained_snrs(experiment)
        for corpus in study.training_corpora(name):
            refuse_shared_talkers(surveys[experiment.corpus].talkers, surveys[corpus].talkers)
        refuse_shared_talkers(surveys[experiment.corpus].talkers, study.named_talkers(name))


def refuse_unexplained_snrs(experiment: BaseExperiment) -> None:
    """A corpus's `snr` column may say what its audio holds, or what is yet to be added."""
    if not experiment.assigns_snrs and "type" not in experiment.noise.model_fields_set:
        raise InputError(
            f"The corpus {experiment.corpus} has an `snr` column. If its audio holds that noise "
            "already, give the experiment `noise: {type: premixed}`. If it is clean, set "
            "`design: assigned` to follow the column, or name a `noise.type` to add at every SNR."
        )


def absences(study: Study) -> Iterator[str]:
    """Yield a message for each thing, other than a corpus, that the study needs and lacks."""
    if not study.experiments:
        yield "The config has no `experiments`."
    for key, path in _named_files(study):
        if isinstance(path, Path) and not path.exists():
            yield f"`{key}` names {path}, which does not exist."
    for name, experiment in study.experiments.items():
        try:
            if not all(
                isinstance(study.recognizer(name, r), GmmHmm) for r in experiment.recognizers
            ):
                require_extra()
            if experiment.type == "sentences" and experiment.bigram == "corpus":
                corpus_file(study.corpora[experiment.corpus], "bigram")
            if experiment.type == "sentences" and "corpus" in experiment.vocabulary_files.values():
                corpus_file(study.corpora[experiment.corpus], "vocabulary")
        except InputError as error:
            yield str(error)


def _named_files(study: Study) -> Iterator[tuple[str, object]]:
    yield from (("lexicon", study.lexicon), ("phones", study.phones))
    for name, recognizer in study.recognizers.items():
        if isinstance(recognizer, GmmHmm) and study.experiments_with(name):
            yield f"recognizers.{name}.model", recognizer.model
    for name, experiment in study.experiments.items():
        files: list[tuple[str, object]] = [("noise.path", experiment.noise.path)]
        files += [("responses", one.path) for one in experiment.responses if not one.optional]
        if experiment.type == "sentences":
            files += [("vocabulary_files", path) for path in experiment.vocabulary_files.values()]
            files += [("bigram", experiment.bigram)]
        yield from ((f"experiments.{name}.{key}", path) for key, path in files)
