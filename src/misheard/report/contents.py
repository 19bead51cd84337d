"""What a report holds, in order, and what its reader must be told first."""

from collections.abc import Iterator, Sequence

from misheard.report import limits, ranking
from misheard.report.blocks import Chapter, Missing, Report, Section, heaviest
from misheard.report.methods import methods
from misheard.report.results import Results, Setup
from misheard.report.sections import (
    accuracy,
    baselines,
    checks,
    confusions,
    contrasts,
    equal_accuracy,
    examples,
    information,
    prediction,
    propagation,
    threshold_contrasts,
    thresholds,
    word_agreement,
)
from misheard.settings.base import OWN
from misheard.settings.phrases import counted, listed

SOUND_S = 160
"""How much sound a report may hold. As text in the page, noise takes up to 40 kB a second."""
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
    title = "Single words" if results.settings.one_word else results.paradigm.title
    summary = f"{title}: {utterances} from {talkers}."
    stimuli = examples.stimuli_section(results, seconds=sound_s)
    if results.tables["scores"].empty:
        sections = [Section("Results", [Missing(_NO_RESPONSES)]), stimuli]
        return Chapter(results.name, summary, {}, [], sections, ["There are no responses yet."])

    topics = [accuracy, contrasts, thresholds, propagation, confusions, information]
    if not results.sentences or results.settings.one_word:
        topics.remove(propagation)
    if results.is_biased and results.tables["contrasts"].empty:
        topics.remove(contrasts)
    if threshold_contrasts.findings(results):
        topics.sort(key=lambda topic: topic is not thresholds)
    if len(results.tables["equal_accuracy"]):
        topics.insert(topics.index(confusions), equal_accuracy)
    if results.predictors:
        topics.insert(0, prediction)
    if results.is_selected or OWN in results.settings.snrs:
        topics.remove(thresholds)
    for topic in (topic for topic in (baselines, word_agreement) if topic.applies(results)):
        topics.insert(0 if results.is_selected else 1, topic)
    sections = [topic.section(results) for topic in topics]
    findings = {
        section.title: found
        for topic, section in zip(topics, sections, strict=True)
        if (found := topic.findings(results))
    }
    sections += [examples.worst_section(results), stimuli]
    if results.sentences:
        sections.append(checks.section(results))
    caveats = limits.caveats(results)
    offered = [headline for section in sections for headline in section.headlines]
    offered += [] if results.is_biased else ranking.headlines(results)
    offered += [caveat.headline for caveat in caveats]
    summary += " Ranges in brackets are 95% intervals."
    texts = [caveat.text for caveat in caveats]
    return Chapter(results.name, summary, findings, texts, sections, heaviest(offered))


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
