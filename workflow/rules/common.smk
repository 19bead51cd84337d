"""The study, and what the rule files share."""

import re
from pathlib import Path

from misheard.config import parse_study, read_study
from misheard.jobs.runner import job, made_files
from misheard.shipped import default_config

# A `configfile:` directive would merge the demo's experiments into every other study.
STUDY = parse_study(config, "config") if "study" in config else read_study(default_config())
LAYOUT = STUDY.layout
ROOT = LAYOUT.root
LOGS = ROOT / "logs"
LANGUAGE = STUDY.language_settings

ENVIRONMENT = "../../envs/misheard.yaml"
RUN_JOB = "../scripts/run_job.py"
MAX_THREADS = 16


def one_of(names):
    """A wildcard constraint that matches just these names."""
    return "|".join(re.escape(str(name)) for name in names) or "(?!)"


def experiments_of(kind):
    return [name for name, experiment in STUDY.experiments.items() if experiment.type == kind]


def growing(base, per_input_gb=0):
    """A resource that follows the size of a job's input, and doubles with each retry."""
    return lambda wildcards, input, attempt: int(
        (base + per_input_gb * input.size_mb / 1000) * 2 ** (attempt - 1)
    )


wildcard_constraints:
    corpus=one_of(STUDY.corpora),
    experiment=one_of(STUDY.experiments),
    recognizer=one_of(STUDY.recognizers),
    responder="[^/]+",
    signal="original|resynthesized",
    snr=r"quiet|-?[0-9.]+",
    vocabulary=r"\d+",
    shard=r"\d+",
