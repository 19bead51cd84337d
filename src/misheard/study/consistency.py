"""Mistakes that lie between the parts of a config."""

from collections.abc import Collection, Iterator

from misheard.errors import some_of
from misheard.settings.analysis import LISTENERS
from misheard.settings.gmm_hmm import GmmHmm
from misheard.study.definition import Study
from misheard.study.selections import analysis_problems

Key = tuple[str | int, ...]
Mistakes = Iterator[tuple[Key, str]]

STUDY_FOLDERS = ("corpora", "features", "figures", "logs", "training")
EXPERIMENT_FOLDERS = ("stimuli", "vocabularies")


def inconsistencies(study: Study) -> Mistakes:
    """Yield each key that is wrong, and what is wrong with it."""
    for section in ("corpora", "recognizers", "experiments"):
        names = list(getattr(study, section))
        if len({name.casefold() for name in names}) < len(names):
            yield (
                (section,),
                "has names that differ only by case, and some disks would mix them up.",
            )
    for name, recognizer in study.recognizers.items():
        if isinstance(recognizer, GmmHmm):
            yield from _in_recognizer(study, name, recognizer)
    for name in study.experiments:
        yield from _in_experiment(study, name)


def _unknown(key: Key, value: object, known: Collection[object], kind: str) -> Mistakes:
    if value is not None and value not in known:
        yield key, f"names {value!r}, but the {kind} are: {some_of(known) or 'none'}."


def _in_recognizer(study: Study, name: str, recognizer: GmmHmm) -> Mistakes:
    here = ("recognizers", name)
    if (recognizer.corpus is None) == (recognizer.model is None):
        yield here, "needs either a training `corpus` or a trained `model`."
    for key in ("corpus", "seed_corpus"):
        yield from _unknown((*here, key), getattr(recognizer, key), study.corpora, "corpora")
    types = {study.experiments[one].type for one in study.experiments_with(name)}
    used = recognizer.for_closed_sets() if "closed-set" in types else recognizer
    if name == "monophone" and recognizer.corpus and used.training.context != name:
        yield here, "would train triphones. Give it `training: {context: monophone}`."
    if "training_snrs" in recognizer.model_fields_set and recognizer.condition != "multi":
        yield (*here, "training_snrs"), "needs `condition: multi`."
    if used.training.silence_factor > 1 and not used.training.gaussians_per_state:
        yield (*here, "training", "silence_factor"), "needs `gaussians_per_state`."
    if "closed-set" in types and recognizer.seed_corpus:
        yield (*here, "seed_corpus"), "is for sentences; a closed set has a flat start."
    if len(types) > 1:
        yield here, "answers both sentences and closed sets. Define one for each."
    noises = {study.experiments[one].noise for one in study.experiments_with(name)}
    heard = {
        noise.level if recognizer.condition == "quiet" and noise.type != "premixed" else noise
        for noise in noises
    }
    if recognizer.corpus and len(heard) > 1:
        yield (
            here,
            "would train on the `noise` of experiments that differ in it. Define one for each.",
        )


def _in_experiment(study: Study, name: str) -> Mistakes:
    here, experiment = ("experiments", name), study.experiments[name]
    if name.lower() in STUDY_FOLDERS:
        yield here, "is the name of one of the study's own folders. Choose another."
    yield from _unknown((*here, "corpus"), experiment.corpus, study.corpora, "corpora")
    yield from _unknown(
        (*here, "noise", "spectrum"),
        experiment.noise.spectrum,
        [*study.corpora, "byrne"],
        "choices",
    )
    if experiment.type == "sentences":
        for size in experiment.vocabulary_files:
            yield from _unknown(
                (*here, "vocabulary_files"), size, experiment.vocabularies, "vocabularies"
            )
    if "resynthesized" in experiment.signals and not study.resynthesis_source(name):
        yield (
            (*here, "signals"),
            "needs `resynthesis.recognizer` to name a GMM-HMM with a training corpus.",
        )

    for problem in analysis_problems(experiment):
        place, _, message = problem.partition(": ")
        yield (*here, *place.split(".")), f"is wrong: {message}"

    for responder, entry in experiment.recognizers.items():
        key, used = (*here, "recognizers", responder), entry.recognizer or responder
        yield from _unknown(key, used, study.recognizers, "recognizers")
        for size in entry.vocabularies or ():
            yield from _unknown(
                (*key, "vocabularies"), size, experiment.vocabularies, "vocabularies"
            )
        if responder.lower() in (LISTENERS, *EXPERIMENT_FOLDERS):
            yield key, "is a name that the results use for something else. Choose another."
        is_pretrained = not isinstance(study.recognizers.get(used, GmmHmm()), GmmHmm)
        if is_pretrained and experiment.type == "closed-set":
            yield key, "is a pretrained recognizer, which takes part only in sentence experiments."
