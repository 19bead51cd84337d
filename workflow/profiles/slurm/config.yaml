# snakemake --profile workflow/profiles/slurm \
#     --default-resources slurm_account=ACCOUNT slurm_partition=PARTITION
executor: slurm
jobs: 100
# A study is many short jobs, and small ones start soonest. Raise this to speed up training.
max-threads: 2
# Each rule's memory and runtime follow the size of its input, and double with each retry.
retries: 2
latency-wait: 60
slurm-init-seconds-before-status-checks: 3
