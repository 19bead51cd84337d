"""Every rule runs this script; its `params.job` says which function to call."""

from misheard.jobs.runner import run

run(snakemake)  # noqa: F821 - Snakemake defines it
