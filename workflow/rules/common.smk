# The study, and what the rule files share.

import re
import sys
from pathlib import Path

from misheard.study import read_study
from misheard.study.presence import survey_study
from misheard.errors import InputError
from misheard.wiring.launcher import Launcher
from misheard.wiring.planner import Planner
from misheard.wiring.terminal.display import take_over_terminal

# The config is read here because a `configfile:` directive would merge the demo's experiments into
# every other study, and because a mistake should be named by its line.
try:
    given = workflow.config_settings
    STUDY = read_study(*map(Path, given.configfiles), overrides=given.config)
    if workflow.is_main_process:
        survey_study(STUDY)
except InputError as error:
    # Snakemake would wrap any other exception in a traceback.
    sys.exit(f"Error: {error}")


def use_threads():
    """The launcher gives each job a process, so Snakemake need not start a copy of itself too.

    This is `--force-use-threads`. Its setting exists only once the Snakefile has been read.
    """
    if workflow.execution_settings:
        workflow.execution_settings.use_threads = True


PLAN = Planner(STUDY, is_main_process=workflow.is_main_process, on_planning=use_threads)
LAYOUT = STUDY.layout
ROOT = LAYOUT.root
LOGS = ROOT / "logs"
RESPONDER = LAYOUT.responder("{experiment}", "{responder}")
MAX_THREADS = 16

LAUNCHER = Launcher(forks=workflow.is_main_process, upcoming=PLAN.functions)
take_over_terminal(workflow, LAYOUT)


def one_of(names):
    """A wildcard constraint that matches just these names."""
    return "|".join(re.escape(str(name)) for name in names) or "(?!)"


def experiments_of(kind):
    return one_of(name for name, one in STUDY.experiments.items() if one.type == kind)


def tables(*names):
    return {name: LAYOUT.table("{experiment}", name) for name in names}


def threads_among(jobs):
    """Threads for one of a study's so many like jobs, or of as many as the targets named.

    On one machine they run side by side, so that no core idles while one starts.
    """
    if workflow.is_main_process and workflow.local_exec and workflow.resource_settings.cores:
        jobs = max(min(jobs, len(workflow.dag_settings.targets) or jobs), 1)
        return min(max(workflow.cores // jobs, 1), MAX_THREADS)
    return MAX_THREADS


def archive_threads(wildcards):
    snrs = max(len(one.snrs) for one in STUDY.experiments.values())
    return threads_among(STUDY.shards if wildcards.archive.startswith("training") else snrs)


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
    signal="[^/]+",
    snr=r"quiet|own|-?[0-9.]+",
    vocabulary=r"\d+",
    shard=r"\d+",
