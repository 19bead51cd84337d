"""Whether a trained model can serve for some features and words."""

import logging
from pathlib import Path

from misheard.acoustic.contexts import UNKNOWN
from misheard.acoustic.model import AcousticModel
from misheard.acoustic.storage import StoredModel, load_model
from misheard.errors import InputError
from misheard.language.lexicon import Lexicon, phones_of
from misheard.messages import some_of
from misheard.settings.stimuli import Features

MAX_STAND_IN_SHARE = 0.05

log = logging.getLogger(__name__)


def load_fitting(path: Path, features: Features) -> StoredModel:
    """Load a model, refusing one that was trained on other features."""
    stored = load_model(path)
    if differences := [
        f"{name} is {theirs} in the model but {getattr(features, name)} in the study"
        for name, theirs in stored.features
        if theirs != getattr(features, name)
    ]:
        raise InputError(f"{path} was trained on other features: {'; '.join(differences)}.")
    return stored


def untrained_phones(lexicon: Lexicon, model: AcousticModel) -> set[str]:
    trained = {
        phone for phone, is_trained in zip(model.phones, model.trained, strict=True) if is_trained
    }
    return phones_of(lexicon) - trained


def with_stand_ins(lexicon: Lexicon, model: AcousticModel) -> Lexicon:
    """Replace each phone that had no training speech by the model of unknown speech."""
    missing = untrained_phones(lexicon, model)
    return {
        word: [tuple(UNKNOWN if phone in missing else phone for phone in form) for form in forms]
        for word, forms in lexicon.items()
    }


def fitted_lexicon(lexicon: Lexicon, model: AcousticModel, *, strict: bool) -> Lexicon:
    """Refuse words with phones that the model lacks.

    A large vocabulary nearly always has a few loan words with a phone that a small corpus lacks.
    Unless `strict`, those few get a stand-in.
    """
    missing = untrained_phones(lexicon, model)
    words = [word for word, forms in lexicon.items() if any(missing.intersection(f) for f in forms)]
    if not words:
        return lexicon
    message = (
        f"The model was not trained on the phones {some_of(sorted(missing))}, in {some_of(words)}."
    )
    if strict or len(words) > MAX_STAND_IN_SHARE * len(lexicon):
        raise InputError(f"{message} Train on speech that has them, or change those words' phones.")
    log.warning("%s The model of unknown speech stands in for them.", message)
    return with_stand_ins(lexicon, model)
