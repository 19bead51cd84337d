"""The study, and what the rule files share."""

import re
import sys
from functools import cache
from pathlib import Path

from misheard.config import read_study
from misheard.config.presence import absences
from misheard.corpora.formats import corpus_stamp
from misheard.errors import InputError
from misheard.jobs.runner import job, made_files


def checked_study():
    """Read the study, and stop before any work if its config is wrong or a file is missing.

    The files are read here because a `configfile:` directive would merge the demo's experiments
    into every other study, and because a mistake should be named by its line.
    """
    given = workflow.config_settings
    try:
        study = read_study(*map(Path, given.configfiles), overrides=given.config)
    except InputError as error:
        sys.exit(f"Error: {error}")
    problems = []
    if workflow.is_main_process:
        problems += absences(study)
        for name in study.used_corpora():
            try:
                STAMPS[name] = corpus_stamp(study.corpora[name])
            except InputError as error:
                problems.append(str(error))
    if problems:
        sys.exit("Error: " + "\n".join(dict.fromkeys(problems)))
    return study


STAMPS = {}
"""A digest of each corpus's files, so that changed audio is noticed."""
STUDY = checked_study()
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
