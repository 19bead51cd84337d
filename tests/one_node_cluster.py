"""A Slurm cluster of this one machine, on loopback, without cgroups or accounting."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

CONFIG = Path("/etc/slurm/slurm.conf")
"""Snakemake's job steps lose SLURM_CONF, so the config has to be here."""
SETTINGS = """
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
AuthInfo=socket={munge}/socket
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
MpiDefault=none
MinJobAge=43200
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
SlurmctldLogFile={folder}/slurmctld.log
SlurmdLogFile={folder}/slurmd.log
NodeName={host} NodeAddr=127.0.0.1 CPUs=8 RealMemory=32000
PartitionName=test Nodes=ALL Default=YES State=UP
"""


@contextmanager
def cluster(folder):
    folder.mkdir()
    with ExitStack() as stack:

        def start(*command):
            daemon = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            stack.callback(daemon.wait)
            stack.callback(daemon.terminate)

        # A socket's path has to be short.
        munge = Path(tempfile.mkdtemp())
        stack.callback(shutil.rmtree, munge)
        (munge / "key-file").write_bytes(os.urandom(128))
        files = ("socket", "key-file", "pid-file", "log-file", "seed-file")
        start("munged", "--foreground", "--force", *(f"--{one}={munge / one}" for one in files))
        _wait_for((munge / "socket").exists)

        with CONFIG.open("x") as config:
            stack.callback(CONFIG.unlink)
            host = socket.gethostname().partition(".")[0]
            config.write(SETTINGS.format(host=host, munge=munge, folder=folder))
        start("slurmctld", "-D")
        start("slurmd", "-D")
        _wait_for(lambda: "idle " in subprocess.getoutput("sinfo --noheader"))
        yield


def _wait_for(is_ready):
    for _ in range(300):
        if is_ready():
            return
        time.sleep(0.2)
    raise TimeoutError("the cluster did not start")
