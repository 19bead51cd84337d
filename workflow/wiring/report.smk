# The files and settings that go into the report.

from misheard.files import stamp
from misheard.fingerprint import PACKAGE

CONFUSION_TABLES = (
    "confusions",
    "confusion_differences",
    "attribution",
    "information",
    "agreement",
)
SOURCE_TABLES = ("trials", "scored", "generated_words", "search_errors", "adaptation", "tuning")


def reported_tables(experiment):
    names = CONFUSION_TABLES + SOURCE_TABLES
    return analysis_tables(experiment) + [ROOT / experiment / f"{name}.tsv" for name in names]
