# Trials, their stimuli, and the features computed from those.


include: "../wiring/stimuli.smk"


rule spectrum:
    input:
        manifest=LAYOUT.manifest("{corpus}"),
    output:
        spectrum=LAYOUT.spectrum("{corpus}"),
    log:
        LOGS / "spectrum/{corpus}.log",
    conda:
        ENVIRONMENT
    threads: MAX_THREADS
    resources:
        mem_mb=growing(1500),
        runtime=growing(30, per_input_gb=2000),
    params:
        job=job("stimuli.write_spectrum"),
    script:
        RUN_JOB


rule resynthesis:
    input:
        manifest=lambda w: LAYOUT.manifest(resynthesis_source(w).corpus),
    output:
        network=LAYOUT.network("{experiment}"),
    log:
        LOGS / "resynthesis/{experiment}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(2000),
        runtime=growing(10),
    params:
        job=lambda w: job(
            "resynthesis.train",
            features=resynthesis_source(w).features,
            level=STUDY.experiments[w.experiment].noise.level,
            seed=STUDY.seed,
        ),
    script:
        RUN_JOB


rule trials:
    input:
        manifest=tested_manifest,
        training_manifests=lambda w: [
            LAYOUT.manifest(name) for name in STUDY.training_corpora(w.experiment)
        ],
        needs=lambda w: made_files(STUDY.recipe(w.experiment)),
    output:
        trials=LAYOUT.trials("{experiment}"),
    log:
        LOGS / "trials/{experiment}.log",
    conda:
        ENVIRONMENT
    threads: MAX_THREADS
    resources:
        mem_mb=growing(2000),
        runtime=growing(30, per_input_gb=2000),
    params:
        job=lambda w: job(
            "stimuli.write_trials",
            design=design_of(w.experiment),
            recipe=STUDY.recipe(w.experiment),
        ),
    script:
        RUN_JOB


rule stimulus:
    input:
        manifest=tested_manifest,
        needs=lambda w: made_files(stimulus_recipe(w)),
    output:
        wav=ROOT / "{experiment}/stimuli/{signal}/snr{snr}/{utterance}.wav",
    log:
        LOGS / "stimulus/{experiment}/{signal}/snr{snr}/{utterance}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(10),
    params:
        job=lambda w: job(
            "stimuli.write_stimulus",
            recipe=stimulus_recipe(w),
            utterance=w.utterance,
            snr=w.snr,
            signal=w.signal,
        ),
    script:
        RUN_JOB


rule features:
    input:
        manifest=LAYOUT.manifest("{corpus}"),
        needs=lambda w: made_files(ARCHIVES[w.corpus, w.archive]),
    output:
        ark=ROOT / "features/{corpus}/{archive}.ark",
        scp=ROOT / "features/{corpus}/{archive}.scp",
        table=ROOT / "features/{corpus}/{archive}.tsv",
    log:
        LOGS / "features/{corpus}/{archive}.log",
    conda:
        ENVIRONMENT
    threads: archive_threads
    resources:
        mem_mb=growing(2000, per_input_gb=10_000),
        runtime=growing(30, per_input_gb=2000),
    params:
        job=archive_job,
    script:
        RUN_JOB
