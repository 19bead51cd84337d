"""A test corpus's closed sets, as recognizers are offered them."""

import pandas as pd

from misheard.corpora.alternatives import offered_items
from misheard.language.lexicon import Lexicon, phrase_pronunciations
from misheard.language.pronunciation import pronounce
from misheard.recognizers.protocol import Alternatives
from misheard.settings.base import Language
from misheard.stimuli.trials import require_closed_sets


def closed_sets(manifest: pd.DataFrame, language: Language) -> dict[str, Alternatives]:
    require_closed_sets(manifest, "test")
    items = offered_items(manifest)[["closed_set", "target", "text", "phones"]]
    lexicon, _ = pronounce({word for text in items["text"] for word in text.split()}, language)
    texts: dict[str, dict[str, list[str]]] = {}
    phones: dict[str, Lexicon] = {}
    for name, target, text, own in sorted(set(items.itertuples(index=False))):
        texts.setdefault(name, {}).setdefault(target, []).append(text)
        forms = [tuple(own.split())] if own else phrase_pronunciations(text, lexicon)
        phones.setdefault(name, {}).setdefault(target, []).extend(forms)
    return {
        name: Alternatives(
            name,
            spellings={target: first for target, (first, *_) in spelled.items()},
            phones=phones[name],
            other_spellings={target: others for target, (_, *others) in spelled.items()},
            pronunciations={
                target: [form for text in own for form in phrase_pronunciations(text, lexicon)]
                for target, own in spelled.items()
            },
        )
        for name, spelled in texts.items()
    }
