"""Counting the keywords that a response has, in any order and among any other words."""

from collections.abc import Sequence

from misheard.scoring.alignment import Forms


def missed_keywords(
    keywords: Sequence[str], response: Sequence[str], forms: Forms, response_forms: Forms
) -> list[str]:
    """Return the keywords that are left when each word of the response has served for one at most.

    A word may fit two keywords, as `read` fits `red` and `reed`, so the best pairing is sought.
    """
    # Slow to import, and only keywords need them.
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import maximum_bipartite_matching

    heard_at: dict[object, list[int]] = {}
    for place, word in enumerate(response):
        for form in response_forms(word):
            heard_at.setdefault(form, []).append(place)
    fits = {
        (number, place)
        for number, keyword in enumerate(keywords)
        for form in forms(keyword)
        for place in heard_at.get(form, ())
    }
    if not fits:
        return list(keywords)
    edges = tuple(zip(*sorted(fits), strict=True))
    graph = csr_array(([True] * len(fits), edges), shape=(len(keywords), len(response)))
    places = maximum_bipartite_matching(graph, perm_type="column")
    return [keyword for keyword, place in zip(keywords, places, strict=True) if place < 0]
