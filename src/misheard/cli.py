"""The `misheard` command. Each subcommand imports its work late, so that `--help` is quick."""

import sys

import typer

from misheard.commands import audio, check, people, project, score
from misheard.errors import InputError

app = typer.Typer(
    help="Play the same noisy speech to people and to recognizers, and compare their errors.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (
    project.init,
    check.check,
    score.score,
    audio.mix,
    audio.resynthesize,
    people.listen,
    people.record,
    people.erase,
):
    app.command(no_args_is_help=True)(command)


def main() -> None:
    try:
        app()
    except InputError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        reason = f"{error.filename}: {error.strerror}" if error.filename else error
        sys.exit(f"Error: {reason}")
