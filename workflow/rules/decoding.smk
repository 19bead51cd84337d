# The GMM-HMM answers trials: tuned and adapted for sentences, and as trained for closed sets.


include: "../wiring/decoding.smk"


rule tune:
    input:
        archives=lambda w: training_archives(
            STUDY.recognizer_name(w.experiment, w.responder), w.condition
        ),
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
        job=tuning_job,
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
        job=lambda w: job(
            "tuning.adopt", decoding=decoding_of(w), features=recognizer_of(w).features
        ),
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
    threads: lambda w: threads_among(len(list(answered_folders(w.experiment))))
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
    threads: lambda w: threads_among(len(STUDY.experiments[w.experiment].vocabularies))
    resources:
        mem_mb=growing(3000, per_input_gb=2000),
        runtime=growing(10, per_input_gb=400),
    params:
        job=lambda w: job(
            "decoding.decode_adapted",
            task=task_of(w),
            lengths=[len(chain) for chain in mllr_chains(w).values()],
            settings=recognizer_of(w).adaptation,
        ),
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
        job=lambda w: job(
            "closed_set.decode",
            responder=w.responder,
            design=narrowed_design(w),
            features=recognizer_of(w).features,
        ),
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
