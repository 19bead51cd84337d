# What all other rules inherit.


rule job:
    log:
        LOGS / "job.log",
    conda:
        "../../envs/misheard.yaml"
    threads: 1
    resources:
        mem_mb=growing(1000),
        runtime=growing(10),
    script:
        "../scripts/run_job.py"
