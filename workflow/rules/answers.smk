# Any recognizer without rules of its own, such as a pretrained one, answers trials.

from misheard.wiring import answers


use rule job as answer with:
    input:
        PLAN.inputs(answers.answer),
    output:
        responses=RESPONDER / "answers/snr{snr}/responses.tsv",
        unspellable=RESPONDER / "answers/snr{snr}/unspellable.tsv",
        provenance=RESPONDER / "answers/snr{snr}/provenance.tsv",
    log:
        LOGS / "answer/{experiment}/{responder}/snr{snr}.log",
    # Each thread holds a network's activations, so more would cost more memory than time saved.
    threads: 4
    resources:
        mem_mb=growing(6000),
        runtime=growing(60, per_input_gb=100_000),
    params:
        job=PLAN.params(answers.answer),
