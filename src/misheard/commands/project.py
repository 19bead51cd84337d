"""Setting up a working folder, and running the workflow for other commands."""

import shutil
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from misheard.errors import InputError
from misheard.shipped import PROJECT

SNAKEFILE = """\
# Runs misheard's own workflow. Choose a study with `--configfile`; the default is the demo.

from misheard.shipped import PROJECT


include: PROJECT / "Snakefile"


rule study:
    default_target: True
    input:
        rules.all.input,
"""


def init(
    folder: Annotated[Path, typer.Argument(help="The folder to write; it may exist.")],
) -> None:
    """Write a working folder: a Snakefile, the shipped configs and Snakemake's profiles."""
    patterns = ("config/*.yaml", "profiles/*/*.yaml", "workflow/profiles/*/*.yaml")
    shipped = [path for pattern in patterns for path in PROJECT.glob(pattern)]
    copies = {folder / source.relative_to(PROJECT): source for source in shipped}
    if taken := [path for path in (folder / "Snakefile", *copies) if path.exists()]:
        raise InputError(f"{taken[0]} exists already, so nothing was written. Choose a new folder.")
    for copy, source in copies.items():
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, copy)
    (folder / "Snakefile").write_text(SNAKEFILE, encoding="utf-8")
    typer.echo(f"Wrote {folder}. Run `snakemake --cores 2` there for the demo.")


def make(targets: list[Path], config: Path | None, data_dir: Path | None = None) -> None:
    """Bring files under `results/` up to date, for the default study if there is no `config`."""
    command = [sys.executable, "-m", "snakemake", *targets, "--snakefile", PROJECT / "Snakefile"]
    command += ["--cores", "all"]
    if config:
        command += ["--configfile", config]
    if data_dir:
        command += ["--config", f"data_dir={data_dir}"]
    if subprocess.run([str(part) for part in command], stdout=sys.stderr, check=False).returncode:
        raise InputError(f"The workflow could not make {targets[0]}; its message is above.")
