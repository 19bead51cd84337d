# snakemake --profile workflow/profiles/slurm \
#     --default-resources slurm_account=ACCOUNT slurm_partition=PARTITION
executor: slurm
jobs: 100
# Training asks for 16 threads, and other jobs for at most 8. On smaller nodes, set `max-threads`.
# Each rule's memory and runtime follow the size of its input, and double with each retry.
retries: 2
latency-wait: 60
slurm-init-seconds-before-status-checks: 3
