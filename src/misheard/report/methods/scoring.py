"""How answers were scored."""

from collections.abc import Iterator

from misheard.report.results import Results
from misheard.study.experiments import Sentences


def sentences(results: Results) -> Iterator[str]:
    if isinstance(results.settings, Sentences) and len(results.tables["scored"]):
        homophones = "counted as errors" if results.settings.bigram else "forgiven"
        yield f"Words and phones were aligned as by NIST's sclite, with homophones {homophones}."
        yield from results.settings.scoring.describe(results.paradigm)
