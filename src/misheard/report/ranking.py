"""Who does best, by how much and in which conditions: the usual sentences of an opening."""

from collections.abc import Iterator

from misheard.report.blocks import Headline, Question
from misheard.report.results import Results
from misheard.report.sections import accuracy


def headlines(results: Results) -> Iterator[Headline]:
    yield Headline(Question.WHO_DOES_BEST, accuracy.findings(results)[0])
