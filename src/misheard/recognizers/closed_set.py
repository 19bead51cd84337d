"""Choosing among the alternatives of a closed set with the GMM-HMM."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from misheard.acoustic.model import AcousticModel
from misheard.features.dynamics import with_dynamics
from misheard.language.lexicon import Lexicon
from misheard.search.decoder import Decoder
from misheard.search.grammars import choice_graph
from misheard.search.network import compile_network


def alternatives(rows: pd.DataFrame) -> Lexicon:
    """Return the pronunciations of each `target` in a closed set's rows of a manifest."""
    distinct = rows[["target", "phones"]].drop_duplicates().sort_values(["target", "phones"])
    return {
        target: [tuple(p.split()) for p in own["phones"]]
        for target, own in distinct.groupby("target")
    }


def choose(model: AcousticModel, lexicon: Lexicon, statics: Iterable[np.ndarray]) -> list[str]:
    """Return the likeliest alternative for each utterance, or nothing if it is too short for any.

    The network is so small that nothing is pruned.
    """
    decoder = Decoder(compile_network(choice_graph(lexicon, model.phone_ids), model), model)
    paths = (decoder.search(with_dynamics(one), beam=np.inf) for one in statics)
    return [list(lexicon)[decoder.words(path)[0]] if path.is_finished else "" for path in paths]
