"""Homophones that a bigram cannot tell apart."""

from collections import defaultdict
from itertools import permutations

from misheard.language.arpa import END, START, Bigram
from misheard.language.lexicon import Lexicon

_TIE = 1e-6


def inseparable_homophones(lexicon: Lexicon, bigram: Bigram) -> list[tuple[str, str]]:
    """List the pairs that sound alike, and of which no neighbours make the second the likelier.

    Where the two are always equally likely, they are listed once.
    """
    alike = defaultdict(set)
    for word in lexicon.keys() & bigram.unigrams.keys():
        for phones in lexicon[word]:
            alike[phones].add(word)
    histories, successors = {START, *lexicon}, {END, *lexicon}
    listed_after = defaultdict(set)
    for history in histories & bigram.bigrams.keys():
        for word in bigram.bigrams[history]:
            listed_after[word].add(history)

    def least_lead(a: str, b: str) -> float:
        """Return the log odds of `a` against `b` between the neighbours that suit `b` best."""
        probability = bigram.log_conditional
        before = listed_after[a] | listed_after[b]
        after = successors & {*bigram.bigrams.get(a, ()), *bigram.bigrams.get(b, ())}
        entering = [probability(a, word) - probability(b, word) for word in before]
        leaving = [probability(word, a) - probability(word, b) for word in after]
        # All other neighbours back off for both, and so favour them alike.
        if before < histories:
            entering.append(bigram.unigrams[a] - bigram.unigrams[b])
        if after < successors:
            leaving.append(bigram.backoffs[a] - bigram.backoffs[b])
        return min(entering) + min(leaving)

    pairs = {pair for words in alike.values() for pair in permutations(words, 2)}
    settled = {pair for pair in pairs if least_lead(*pair) > -_TIE}
    return sorted((a, b) for a, b in settled if a < b or (b, a) not in settled)
