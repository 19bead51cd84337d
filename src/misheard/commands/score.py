"""`misheard score`."""

from pathlib import Path
from typing import Annotated

import typer

from misheard.errors import InputError


def score(
    references: Annotated[
        Path, typer.Argument(help="A table with `utterance` and `text`, Kaldi text or a .trn file.")
    ],
    responses: Annotated[
        Path,
        typer.Argument(
            help="A table with `utterance`, `response` and perhaps `listener` and `snr`; "
            "or Kaldi text or a .trn file."
        ),
    ],
    strict: Annotated[bool, typer.Option("--strict", help="Count homophones as errors.")] = False,
    language: Annotated[str, typer.Option(help="An espeak-ng language, such as nl.")] = "en",
    lexicon: Annotated[
        Path | None, typer.Option(help="Pronunciations that override the usual ones.")
    ] = None,
    by: Annotated[
        list[str] | None, typer.Option(help="A further column of either file to give rows for.")
    ] = None,
    alignments: Annotated[
        Path | None, typer.Option(help="Write each response's alignment to this TSV file.")
    ] = None,
) -> None:
    """Count word and phone errors, and print a TSV whose last row pools the whole file.

    A file with both listeners and recognizers ends in a row for each kind.
    """
    from misheard.language.espeak import check_voice
    from misheard.scoring.standalone import score_files, with_gaps
    from misheard.settings.base import Language
    from misheard.tables import format_tsv, write_tsv

    inputs = [path.resolve() for path in (references, responses, lexicon) if path]
    if alignments and alignments.resolve() in inputs:
        raise InputError(f"{alignments} is an input. Give --alignments another file to write.")
    check_voice(language)
    scores = score_files(
        references,
        responses,
        Language(code=language, lexicon=lexicon),
        forgive_homophones=not strict,
        by=[name.lower() for name in by or []],
    )
    if alignments:
        write_tsv(with_gaps(scores.scored), alignments)
    for note in scores.notes:
        typer.echo(f"Note: {note}", err=True)
    typer.echo(format_tsv(scores.summary.round(2)).encode(), nl=False)
