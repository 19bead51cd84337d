# Pretrained recognizers answer trials. They need no training and no features.

from misheard.wiring import neural


use rule job as neural with:
    input:
        PLAN.inputs(neural.neural),
    output:
        responses=RESPONDER / "neural/snr{snr}/responses.tsv",
        unspellable=RESPONDER / "neural/snr{snr}/unspellable.tsv",
        provenance=RESPONDER / "neural/snr{snr}/provenance.tsv",
    log:
        LOGS / "neural/{experiment}/{responder}/snr{snr}.log",
    # Each thread holds a network's activations, so more would cost more memory than time saved.
    threads: 4
    resources:
        mem_mb=growing(6000),
        runtime=growing(60, per_input_gb=100_000),
    params:
        job=PLAN.params(neural.neural),
