"""Running Kaldi's programs in one folder, as several jobs side by side."""

import os
import subprocess
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Shell:
    programs: Path
    folder: Path
    jobs: int

    def run(self, *commands: str) -> str:
        """Run pipelines one after another, and return what they print."""
        environment = os.environ | {
            "PATH": f"{self.programs.absolute()}:{os.environ['PATH']}",
            "LC_ALL": "C",
            **{f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")},
        }
        script = "\n".join(" ".join(command.split()) for command in commands)
        done = subprocess.run(
            ["bash", "-e", "-o", "pipefail", "-c", script],
            cwd=self.folder,
            env=environment,
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise RuntimeError(f"{script}\n{done.stderr[-3000:]}")
        return done.stdout

    def each(self, *commands: str) -> str:
        """Run the pipelines once for each job, with its number in place of `JOB`."""

        def one(job: int) -> str:
            return self.run(*(command.replace("JOB", str(job)) for command in commands))

        with ThreadPoolExecutor(self.jobs) as pool:
            return "".join(pool.map(one, range(self.jobs)))

    def write(self, name: str, lines: Iterable[Iterable[object]]) -> None:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(" ".join(map(str, line)) + "\n" for line in lines))
