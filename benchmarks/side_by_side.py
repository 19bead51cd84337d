"""Time a whole study and `misheard score` here and in another checkout, and find critical paths.

    python -m benchmarks.side_by_side OTHER --study librispeech --data-dir DIR

Both run in this environment, in turns and each time from nothing. The quickest run counts, since
a first one may have to compile the kernels.
"""

import os
import re
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

import pandas as pd
import typer

from benchmarks.measuring import measured
from misheard.shipped import PROJECT

SCORE_RUNS = 5
REFERENCES = "utterance,text\nu1,The otter ate two plums.\nu2,Owls hunt mice\n"
RESPONSES = "listener,utterance,response\nL1,u1,the otter eight too plums\nL1,u2,owls hunt\n"


def main(
    other: Path,
    study: str = "config",
    data_dir: Path = Path("resources"),
    cores: int = 2,
    runs: int = 2,
) -> None:
    checkouts = {"other": other.absolute(), "this": PROJECT}
    rows, paths = [], {}
    for _ in range(runs):
        for name, checkout in checkouts.items():
            command = ["-m", "snakemake", "--snakefile", checkout / "Snakefile", f"--cores={cores}"]
            command += ["--configfile", checkout / f"config/{study}.yaml"]
            command += ["--config", f"data_dir={data_dir.absolute()}"]
            with tempfile.TemporaryDirectory() as folder:
                rows.append({"task": study, "checkout": name, **_timed(command, checkout, folder)})
                paths[name] = critical_path(Path(folder))

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "references.csv").write_text(REFERENCES)
        Path(folder, "responses.csv").write_text(RESPONSES)
        command = ["-c", "from misheard.cli import main; main()"]
        command += ["score", "references.csv", "responses.csv"]
        for _ in range(SCORE_RUNS):
            for name, checkout in checkouts.items():
                rows.append(
                    {"task": "score", "checkout": name, **_timed(command, checkout, folder)}
                )

    best = pd.DataFrame(rows).groupby(["checkout", "task"]).min()
    shares = (best.loc["this"] / best.loc["other"]).round(2)
    print(best, "This checkout's share of the other's:", shares, sep="\n\n")
    for name, jobs in paths.items():
        print(f"\nThe critical path of {name} takes {sum(s for _, s in jobs):.1f} s:")
        for log, wall_s in jobs:
            print(f"{wall_s:7.1f}  {log}")


def critical_path(folder: Path) -> list[tuple[str, float]]:
    """Return the log and the seconds of each job in the longest chain of a folder's last run.

    More cores shorten such a chain only as far as its jobs use more threads.
    """
    account = max(folder.glob(".snakemake/log/*")).read_text()
    makers: dict[str, tuple[str, list[str]]] = {}
    for paragraph in re.findall(r"^(?:local)?rule \w+:\n((?:    .*\n)+)", account, re.MULTILINE):
        files = {key: value.split(", ") for key, value in re.findall(r"(\w+): (.*)", paragraph)}
        for output in files.get("output", ()):
            makers[output] = (files["log"][0], files.get("input", []))

    @cache
    def chain_to(path: str) -> list[tuple[str, float]]:
        if path not in makers:
            return []
        log, inputs = makers[path]
        wall_s = float(re.findall(r"Took ([\d.]+) s", (folder / log).read_text())[-1])
        return [*longest(inputs), (log, wall_s)]

    def longest(paths: list[str]) -> list[tuple[str, float]]:
        return max(map(chain_to, paths), key=lambda jobs: sum(s for _, s in jobs), default=[])

    return longest(list(makers))


def _timed(arguments: list[str | Path], checkout: Path, folder: str) -> dict[str, object]:
    environment = os.environ | {"PYTHONPATH": str(checkout / "src")}
    with measured(row := {}):
        done = subprocess.run(
            [sys.executable, *arguments], cwd=folder, env=environment, capture_output=True
        )
    if done.returncode:
        sys.exit(done.stderr.decode())
    return {name: row[name] for name in ("wall_s", "cpu_s")}


if __name__ == "__main__":
    typer.run(main)
