"""Cores, shards, crashes and Slurm do not change a study's results."""

import os
import shutil
import signal
import subprocess
import time

import numpy as np
import pytest
from one_node_cluster import cluster
from running import ONE_CONDITION, Workspace

from misheard.shipped import PROJECT

pytestmark = pytest.mark.slow

SCORES = "results/tiny/null-grammar/scores.tsv"
MODEL = "training/triphone/quiet/model.npz"


@pytest.fixture(scope="module")
def plain(tmp_path_factory, speech):
    """The study on one core, in one shard."""
    workspace = Workspace(tmp_path_factory.mktemp("plain"))
    shutil.copytree(speech, workspace.folder / "speech")
    workspace.run(SCORES, ONE_CONDITION, cores=1)
    return workspace


def assert_same(one, other, *tables):
    with np.load(one.results / MODEL) as model, np.load(other.results / MODEL) as others:
        for name in model:
            np.testing.assert_array_equal(model[name], others[name])
    for table in tables:
        assert one.table(f"null-grammar/{table}").equals(other.table(f"null-grammar/{table}"))


def kill_when(workspace, pattern):
    """Start the study, and kill all its processes as soon as a file appears."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    command = workspace.command(SCORES)
    with subprocess.Popen(command, cwd=workspace.folder, start_new_session=True, **quiet) as run:
        while not any(workspace.results.glob(pattern)):
            assert run.poll() is None, f"the run ended without {pattern}"
            time.sleep(0.001)
        os.killpg(run.pid, signal.SIGKILL)
    workspace.run("--unlock")


def test_a_killed_run_resumes_and_repeats_only_unfinished_jobs(plain, workspace):
    workspace.config["shards"] = 2
    moments = {
        "features/train/.partial-*.ark": "corpora/train/manifest.tsv",
        "logs/train/triphone/quiet.log": "training/triphone/quiet/round0/model.npz",
        "null-grammar/triphone/vocab50/snr*/original/responses.tsv": MODEL,
    }
    finished = {}
    for pattern, earlier in moments.items():
        kill_when(workspace, pattern)
        finished[earlier] = (workspace.results / earlier).stat().st_mtime_ns
    workspace.run(SCORES)
    assert finished == {path: (workspace.results / path).stat().st_mtime_ns for path in finished}
    assert not list(workspace.results.rglob(".partial-*"))
    assert_same(plain, workspace, "responses.tsv", "scores.tsv")


@pytest.mark.skipif(
    not shutil.which("slurmd") or os.geteuid() or os.path.exists("/etc/slurm/slurm.conf"),  # noqa: PTH110
    reason="needs root, and a Slurm that is installed but not set up",
)
def test_sharded_training_on_slurm_scores_as_a_local_run(plain, workspace, tmp_path):
    # Slurm's plugin cannot quote the spaces in the usual folder's name.
    workspace.folder = workspace.folder.rename(tmp_path / "study")
    workspace.config["shards"] = 2
    profile = ["--profile", PROJECT / "workflow/profiles/slurm"]
    no_accounting = ["--slurm-status-command", "squeue", "--slurm-no-account", "--max-threads=8"]
    with cluster(tmp_path / "cluster"):
        jobs = workspace.run(ONE_CONDITION, *profile, *no_accounting, cores=8)
        listing = ["squeue", "--noheader", "--states=all", "--format=%T %C"]
        submitted = subprocess.run(listing, capture_output=True, text=True).stdout.splitlines()
    assert jobs.count("align") == 2
    assert len(submitted) == len(jobs)
    assert set(submitted) == {"COMPLETED 1", "COMPLETED 4", "COMPLETED 8"}
    # The node claims 8 cores, and a job uses no more than there really are.
    log = (workspace.results / "logs/train/triphone/quiet.log").read_text()
    assert f"on {min(8, len(os.sched_getaffinity(0)))} threads" in log
    assert_same(plain, workspace, "triphone/vocab50/snrquiet/score.tsv")
