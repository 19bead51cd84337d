"""The GMM-HMM answers trials: tuned and adapted for sentences, and as trained for closed sets."""

from misheard.corpora.formats import corpus_file
from misheard.settings.base import snr_db

RESPONDER = ROOT / "{experiment}/{responder}"


def gmm_hmms(experiment):
    """An experiment's GMM-HMM recognizers, by responder."""
    found = {name: STUDY.recognizer(experiment, name) for name in STUDY.experiments[experiment].recognizers}
    return {name: one for name, one in found.items() if isinstance(one, GmmHmm)}


def recognizer_of(wildcards):
    return STUDY.recognizer(wildcards.experiment, wildcards.responder)


def sizes_of(experiment, responder):
    settings = STUDY.experiments[experiment]
    return settings.recognizers[responder].vocabularies or settings.vocabularies


def decoding_of(wildcards):
    entry = STUDY.experiments[wildcards.experiment].recognizers[wildcards.responder]
    own = entry.decoding.model_dump(exclude_unset=True) if entry.decoding else {}
    return recognizer_of(wildcards).decoding.model_copy(update=own)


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
    return recognizer.model or trained(wildcards, training_condition(recognizer, wildcards.snr), "closed-sets.npz")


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
            heard = test_features(wildcards.experiment, recognizer_of(wildcards).features, snr, signal)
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
    pairs = ((name, training_condition(one, snr)) for name, one in gmm_hmms(experiment).items() for snr in snrs)
    return list(dict.fromkeys(pairs))


def diagnostics_inputs(wildcards):
    name = wildcards.experiment
    folders = list(answered_folders(name)) if name in experiments_of("sentences") else []
    return {
        "searches": [folder / "search.tsv" for folder in folders],
        "transforms": [folder / "transforms.tsv" for folder in folders if folder.name == "mllr"],
        "tunings": [ROOT.joinpath(name, *pair, "tuning.tsv") for pair in tunings(name)],
    }


rule tune:
    input:
        archives=lambda w: training_archives(STUDY.recognizer_name(w.experiment, w.responder), w.condition),
        unfinished=lambda w: trained(w, w.condition, "unfinished.npz"),
        trained=lambda w: trained(w, w.condition, "model.npz"),
    output:
        model=RESPONDER / "{condition}/model.npz",
        table=RESPONDER / "{condition}/tuning.tsv",
    log:
        LOGS / "tune/{experiment}/{responder}/{condition}.log",
    wildcard_constraints:
        condition=r"quiet|multi|snr[-0-9.]+",
    conda:
        ENVIRONMENT
    threads: MAX_THREADS
    resources:
        mem_mb=growing(2500, per_input_gb=300),
        runtime=growing(30),
    params:
        job=lambda w: job("tuning.tune_weights", decoding=decoding_of(w), held_out=recognizer_of(w).training.held_out, size=min(sizes_of(w.experiment, w.responder)), bigram=bigram_of(w), language=LANGUAGE),
    script:
        RUN_JOB


rule adopt:
    """Take a trained model from another study."""
    input:
        named=lambda w: recognizer_of(w).model,
    output:
        model=RESPONDER / "named/model.npz",
        table=RESPONDER / "named/tuning.tsv",
    log:
        LOGS / "adopt/{experiment}/{responder}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(10),
    params:
        job=lambda w: job("tuning.adopt", decoding=decoding_of(w), features=recognizer_of(w).features),
    script:
        RUN_JOB


rule decode:
    input:
        manifest=tested_manifest,
        archives=tested_archives,
        model=lambda w: tuned_model(w, w.snr),
        vocabulary=LAYOUT.vocabulary("{experiment}", "{vocabulary}"),
    output:
        responses=RESPONDER / "vocab{vocabulary}/snr{snr}/responses.tsv",
        score=RESPONDER / "vocab{vocabulary}/snr{snr}/score.tsv",
        search=RESPONDER / "vocab{vocabulary}/snr{snr}/search.tsv",
    log:
        LOGS / "decode/{experiment}/{responder}/vocab{vocabulary}/snr{snr}.log",
    conda:
        ENVIRONMENT
    threads: MAX_THREADS
    resources:
        mem_mb=growing(3000, per_input_gb=2000),
        runtime=growing(10, per_input_gb=200),
    params:
        job=lambda w: job("decoding.decode", task=task_of(w), language=LANGUAGE),
    script:
        RUN_JOB


rule adapt:
    input:
        manifest=tested_manifest,
        archives=lambda w: sum(mllr_chains(w).values(), []),
        models=lambda w: [model for model, _ in mllr_chains(w)],
        vocabulary=LAYOUT.vocabulary("{experiment}", "{vocabulary}"),
    output:
        responses=RESPONDER / "vocab{vocabulary}/mllr/responses.tsv",
        search=RESPONDER / "vocab{vocabulary}/mllr/search.tsv",
        transforms=RESPONDER / "vocab{vocabulary}/mllr/transforms.tsv",
    log:
        LOGS / "adapt/{experiment}/{responder}/vocab{vocabulary}.log",
    conda:
        ENVIRONMENT
    threads: MAX_THREADS
    resources:
        mem_mb=growing(3000, per_input_gb=2000),
        runtime=growing(10, per_input_gb=400),
    params:
        job=lambda w: job("decoding.decode_adapted", task=task_of(w), lengths=[len(chain) for chain in mllr_chains(w).values()], settings=recognizer_of(w).adaptation),
    script:
        RUN_JOB


rule choose:
    input:
        manifest=tested_manifest,
        archives=tested_archives,
        model=closed_set_model,
    output:
        responses=RESPONDER / "snr{snr}/responses.tsv",
        score=RESPONDER / "snr{snr}/score.tsv",
    log:
        LOGS / "choose/{experiment}/{responder}/snr{snr}.log",
    wildcard_constraints:
        experiment=one_of(experiments_of("closed-set")),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000, per_input_gb=2000),
        runtime=growing(10, per_input_gb=30),
    params:
        job=lambda w: job("closed_set.decode", responder=w.responder, design=narrowed_design(w), features=recognizer_of(w).features),
    script:
        RUN_JOB


rule diagnostics:
    input:
        unpack(diagnostics_inputs),
    output:
        search_errors=ROOT / "{experiment}/search_errors.tsv",
        adaptation=ROOT / "{experiment}/adaptation.tsv",
        tuning=ROOT / "{experiment}/tuning.tsv",
    log:
        LOGS / "diagnostics/{experiment}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(10),
    params:
        job=lambda w: job("diagnostics.gather", tuned=tunings(w.experiment)),
    script:
        RUN_JOB
