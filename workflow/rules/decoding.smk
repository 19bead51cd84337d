# The GMM-HMM answers trials: tuned and adapted for sentences, and as trained for closed sets.

from misheard.wiring.gmm_hmm import decoding


use rule job as tune with:
    input:
        PLAN.inputs(decoding.tune),
    output:
        model=RESPONDER / "{condition}/model.npz",
        table=RESPONDER / "{condition}/tuning.tsv",
    log:
        LOGS / "tune/{experiment}/{responder}/{condition}.log",
    threads: MAX_THREADS
    resources:
        mem_mb=growing(2500, per_input_gb=300),
        runtime=growing(30),
    params:
        job=PLAN.params(decoding.tune),


use rule job as adopt with:
    input:
        PLAN.inputs(decoding.adopt),
    output:
        model=RESPONDER / "named/model.npz",
        table=RESPONDER / "named/tuning.tsv",
    log:
        LOGS / "adopt/{experiment}/{responder}.log",
    params:
        job=PLAN.params(decoding.adopt),


use rule job as decode with:
    input:
        PLAN.inputs(decoding.decode),
    output:
        responses=RESPONDER / "vocab{vocabulary}/snr{snr}/responses.tsv",
        score=RESPONDER / "vocab{vocabulary}/snr{snr}/score.tsv",
        search=RESPONDER / "vocab{vocabulary}/snr{snr}/search.tsv",
    log:
        LOGS / "decode/{experiment}/{responder}/vocab{vocabulary}/snr{snr}.log",
    threads: lambda w: threads_among(len(STUDY.outputs(w.experiment, "responses")))
    resources:
        mem_mb=growing(3000, per_input_gb=2000),
        runtime=growing(10, per_input_gb=200),
    params:
        job=PLAN.params(decoding.decode),


use rule job as adapt with:
    input:
        PLAN.inputs(decoding.adapt),
    output:
        responses=RESPONDER / "vocab{vocabulary}/mllr/responses.tsv",
        search=RESPONDER / "vocab{vocabulary}/mllr/search.tsv",
        transforms=RESPONDER / "vocab{vocabulary}/mllr/transforms.tsv",
    log:
        LOGS / "adapt/{experiment}/{responder}/vocab{vocabulary}.log",
    threads: lambda w: threads_among(len(STUDY.experiments[w.experiment].vocabularies))
    resources:
        mem_mb=growing(3000, per_input_gb=2000),
        runtime=growing(10, per_input_gb=400),
    params:
        job=PLAN.params(decoding.adapt),


use rule job as choose with:
    input:
        PLAN.inputs(decoding.choose),
    output:
        responses=RESPONDER / "snr{snr}/responses.tsv",
        score=RESPONDER / "snr{snr}/score.tsv",
    log:
        LOGS / "choose/{experiment}/{responder}/snr{snr}.log",
    wildcard_constraints:
        experiment=experiments_of("closed-set"),
    resources:
        mem_mb=growing(1000, per_input_gb=2000),
        runtime=growing(10, per_input_gb=30),
    params:
        job=PLAN.params(decoding.choose),
