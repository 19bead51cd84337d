"""Choosing among alternatives by their spellings, which is all that these models know of them."""

from collections.abc import Callable

from misheard.errors import InputError
from misheard.recognizers.protocol import Alternatives, Answer


def likeliest(alternatives: Alternatives, log_likelihood: Callable[[str], float]) -> Answer:
    refuse_shared_spellings(alternatives)
    scores = {
        label: max(map(log_likelihood, alternatives.texts(label)))
        for label in alternatives.spellings
    }
    label = max(scores, key=scores.__getitem__)
    return Answer(label if scores[label] > float("-inf") else "")


def refuse_shared_spellings(alternatives: Alternatives) -> None:
    labels: dict[str, str] = {}
    for label in alternatives.spellings:
        for text in alternatives.texts(label):
            if (other := labels.setdefault(text, label)) != label:
                raise InputError(
                    f"The targets {other!r} and {label!r} of the closed set {alternatives.name!r} "
                    f"are both spelled {text!r}, and a pretrained model knows only spellings. "
                    "Give them different `text`."
                )
