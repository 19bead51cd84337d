"""A whole study: read from its config, and checked before any work."""

from misheard.config.reading import read_study
from misheard.config.study import Study

__all__ = ["Study", "read_study"]


def parse_study(values: dict, source: str) -> Study:
    return Study.model_validate(values, context=values)
