# The files and settings that go into the GMM-HMM's answers.

from itertools import product

from misheard.corpora.formats import corpus_file
from misheard.settings.base import snr_db

RESPONDER = ROOT / "{experiment}/{responder}"


def gmm_hmms(experiment):
    """An experiment's GMM-HMM recognizers, by responder."""
    found = {
        name: STUDY.recognizer(experiment, name)
        for name in STUDY.experiments[experiment].recognizers
    }
    return {name: one for name, one in found.items() if isinstance(one, GmmHmm)}


def recognizer_of(wildcards):
    return STUDY.recognizer(wildcards.experiment, wildcards.responder)


def sizes_of(experiment, responder):
    settings = STUDY.experiments[experiment]
    return settings.recognizers[responder].vocabularies or settings.vocabularies


def decoding_of(wildcards):
    return STUDY.experiments[wildcards.experiment].recognizers[wildcards.responder].decoding


def word_list_of(experiment, size):
    settings = STUDY.experiments[experiment]
    word_list = settings.vocabulary_files.get(size)
    if word_list == "corpus":
        return corpus_file(STUDY.corpora[settings.corpus], "vocabulary")
    return word_list


def tuning_job(wildcards):
    size = min(sizes_of(wildcards.experiment, wildcards.responder))
    return job(
        "tuning.tune_weights",
        decoding=decoding_of(wildcards),
        held_out=recognizer_of(wildcards).training.held_out,
        size=size,
        word_list=word_list_of(wildcards.experiment, size),
        bigram=bigram_of(wildcards),
        language=LANGUAGE,
    )


def bigram_of(wildcards):
    settings = STUDY.experiments[wildcards.experiment]
    if settings.bigram == "corpus":
        return corpus_file(STUDY.corpora[settings.corpus], "bigram")
    return settings.bigram


def trained(wildcards, condition, file):
    name = STUDY.recognizer_name(wildcards.experiment, wildcards.responder)
    return expand(TRAINING / file, recognizer=name, condition=condition)[0]


def tuned_model(wildcards, snr):
    condition = training_condition(recognizer_of(wildcards), snr)
    return ROOT / wildcards.experiment / wildcards.responder / condition / "model.npz"


def closed_set_model(wildcards):
    recognizer = recognizer_of(wildcards)
    return recognizer.model or trained(
        wildcards, training_condition(recognizer, wildcards.snr), "closed-sets.npz"
    )


def tested_archives(wildcards):
    signals = STUDY.experiments[wildcards.experiment].signals
    features = recognizer_of(wildcards).features
    return [test_features(wildcards.experiment, features, wildcards.snr, s) for s in signals]


def narrowed_design(wildcards):
    """The design, without the other conditions if they cannot affect these trials."""
    design = design_of(wildcards.experiment)
    if design.assigns_snrs or design.design == "assigned":
        return design
    only = {"snrs": (wildcards.snr,)} if "snr" in wildcards.keys() else {}
    if design.vocabularies:
        only["vocabularies"] = (int(wildcards.vocabulary),)
    return design.model_copy(update=only)


def task_of(wildcards):
    return {
        "responder": wildcards.responder,
        "design": narrowed_design(wildcards),
        "size": int(wildcards.vocabulary),
        "bigram": bigram_of(wildcards),
        "decoding": decoding_of(wildcards),
        "strict_phones": bool(STUDY.lexicon or STUDY.phones or recognizer_of(wildcards).model),
    }


def mllr_chains(wildcards):
    """The archives from quiet downward, for each signal and for each model that they start from."""
    settings, chains = STUDY.experiments[wildcards.experiment], {}
    for signal in settings.signals:
        for snr in sorted(settings.snrs, key=snr_db, reverse=True):
            heard = test_features(
                wildcards.experiment, recognizer_of(wildcards).features, snr, signal
            )
            chains.setdefault((tuned_model(wildcards, snr), signal), []).append(heard)
    return chains


def answered_folders(experiment):
    """The folder of each of an experiment's decoding jobs."""
    snrs = [f"snr{snr}" for snr in STUDY.experiments[experiment].snrs]
    for responder, recognizer in gmm_hmms(experiment).items():
        folder = ROOT / experiment / responder
        if STUDY.experiments[experiment].type == "closed-set":
            yield from (folder / snr for snr in snrs)
        for size in sizes_of(experiment, responder):
            passes = [*snrs, "mllr"] if recognizer.adaptation else snrs
            yield from (folder / f"vocab{size}" / name for name in passes)


def gmm_hmm_responses(experiment):
    return [folder / "responses.tsv" for folder in answered_folders(experiment)]


def tunings(experiment):
    """Each responder with each of its training conditions."""
    snrs = STUDY.experiments[experiment].snrs if experiment in experiments_of("sentences") else ()
    pairs = (
        (name, training_condition(one, snr))
        for name, one in gmm_hmms(experiment).items()
        for snr in snrs
    )
    return list(dict.fromkeys(pairs))


def diagnostics_inputs(wildcards):
    name = wildcards.experiment
    folders = list(answered_folders(name)) if name in experiments_of("sentences") else []
    return {
        "searches": [folder / "search.tsv" for folder in folders],
        "transforms": [folder / "transforms.tsv" for folder in folders if folder.name == "mllr"],
        "tunings": [ROOT.joinpath(name, *pair, "tuning.tsv") for pair in tunings(name)],
    }


def name_all_archives():
    """Fill `ARCHIVES` now, since a job on a cluster sees no other job ask for its archive."""
    for experiment, settings in STUDY.experiments.items():
        for responder, recognizer in gmm_hmms(experiment).items():
            name = STUDY.recognizer_name(experiment, responder)
            for snr, signal in product(settings.snrs, settings.signals):
                test_features(experiment, recognizer.features, snr, signal)
            conditions = {QUIET, *(training_condition(recognizer, snr) for snr in settings.snrs)}
            for condition, key in product(conditions - {"named"}, ("corpus", "seed_corpus")):
                training_archives(name, condition, key)


name_all_archives()
