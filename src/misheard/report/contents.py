"""What a report holds, in order, and what its reader must be told first."""

from collections.abc import Iterator, Sequence

from misheard.report.blocks import Chapter, Missing, Report, Section
from misheard.report.methods import methods
from misheard.report.results import Results, Setup
from misheard.report.sections import (
    accuracy,
    checks,
    confusions,
    contrasts,
    examples,
    information,
    propagation,
    threshold_contrasts,
    thresholds,
)
from misheard.settings.phrases import counted, listed

SOUND_S = 160
"""How much sound a report may hold. As text in the page, noise takes up to 40 kB a second."""
_GRAMMATICAL = ("librispeech", "timit", "wsj")
_NO_RESPONSES = (
    f"Nobody has answered yet. {accuracy.GET_LISTENERS} Or name some `recognizers` in the "
    "experiment."
)


def compose(setup: Setup, experiments: Sequence[Results]) -> Report:
    chapters = [_chapter(results, SOUND_S / len(experiments)) for results in experiments]
    return Report(
        setup.study, list(_warnings(setup, experiments)), chapters, methods(setup, experiments)
    )


def _chapter(results: Results, sound_s: float) -> Chapter:
    trials = results.tables["trials"]
    utterances = counted(trials["utterance"].nunique(), "utterance")
    talkers = counted(trials["speaker"].nunique(), "talker")
    summary = f"{results.paradigm.title}: {utterances} from {talkers}."
    stimuli = examples.stimuli_section(results, seconds=sound_s)
    if results.tables["scores"].empty:
        findings = {"Results": ["There are no responses yet."]}
        sections = [Section("Results", [Missing(_NO_RESPONSES)]), stimuli]
        return Chapter(results.name, summary, findings, [], sections)

    topics = [accuracy, propagation, contrasts, thresholds, confusions, information]
    if not results.sentences:
        topics.remove(propagation)
    if threshold_contrasts.findings(results):
        topics.sort(key=lambda topic: topic is not thresholds)
    sections = [topic.section(results) for topic in topics]
    findings = {
        section.title: found
        for topic, section in zip(topics, sections, strict=True)
        if (found := topic.findings(results))
    }
    caveats = [*_provenance(results), *_context(results), *_free(results), *_scope(results)]
    sections += [examples.worst_section(results), stimuli]
    if results.sentences:
        caveats += checks.caveats(results)
        sections.append(checks.section(results))
    summary += " Ranges in brackets are 95% intervals."
    return Chapter(results.name, summary, findings, caveats, sections)


def _warnings(setup: Setup, experiments: Sequence[Results]) -> Iterator[str]:
    tested = [one.name for one in experiments if setup.is_synthetic(one.settings.corpus)]
    if tested:
        where = "this study" if len(tested) == len(experiments) else listed(tested)
        yield (
            f"The speech in {where} is synthetic. Its figures show that the methods run, and are "
            "no evidence about how people or machines recognize real speech."
        )
    trained = {
        name
        for results in experiments
        if results.name not in tested
        for name, (one, _) in results.recognizers.items()
        if any(map(setup.is_synthetic, one.training_corpora()))
    }
    if trained:
        yield f"The training speech of {listed(sorted(trained))} is synthetic."


def _context(results: Results) -> Iterator[str]:
    """Say where listeners and recognizers did not have the same help from the language."""
    if not results.sentences or results.listeners.empty:
        return
    answers, free = len(results.listeners), (results.listeners["vocabulary"] == "").sum()
    if free:
        share = "all" if free == answers else f"{free:,} of"
        yield (
            f"The listeners gave {share} their answers without a vocabulary, so their lexicon "
            "baseline takes the experiment's largest. Their runs of errors may come from memory "
            "or typing as well as from hearing."
        )

    unaided = [
        name for name, (one, role) in results.recognizers.items() if not one.has_grammar(role)
    ]
    corpus = results.setup.corpora[results.settings.corpus].format
    if corpus in _GRAMMATICAL:
        premise = "The sentences are real ones, so"
    elif corpus != "synthetic-sentences":
        premise = "So far as the sentences make sense,"
    else:
        return
    if unaided:
        yield (
            f"{premise} the listeners had grammar to help them, and {listed(unaided)} had none: "
            "under a null grammar any word may follow any other. The gap between them is "
            "therefore not all acoustic."
        )


def _free(results: Results) -> Iterator[str]:
    """Say which baseline the recognizers that were held to no vocabulary have."""
    free = results.tables["scores"].query("kind == 'recognizer' and vocabulary == ''")
    if results.sentences and len(free):
        names = listed(free["responder"].unique())
        yield f"The lexicon baseline of {names} takes the experiment's largest vocabulary."


def _provenance(results: Results) -> Iterator[str]:
    """Pass on what is known about the responders."""
    for brought in results.settings.responses:
        if brought.note and brought.path.exists():
            yield brought.note
    for recognizer, role in results.recognizers.values():
        yield from recognizer.caveats(role)


def _scope(results: Results) -> Iterator[str]:
    for person in ("talker", "listener"):
        if caveat := accuracy.handful_caveat(results, person):
            yield f"{caveat} Each {person} is also shown alone."
    if results.unnamed:
        yield (
            f"{'Some' if results.people else 'The'} listeners are not told apart, so their number "
            "is unknown and their intervals hold for these listeners only."
        )
