"""Kaldi's phone set, lexicon transducers and decoding graphs."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from benchmarks.kaldi.shell import Shell
from misheard.language import arpabet
from misheard.language.lexicon import Lexicon

POSITIONS = ("_B", "_E", "_I", "_S")
SILENCES = [[base + position for position in ("", *POSITIONS)] for base in ("SIL", "SPN")]
SPEECH = [[base + position for position in POSITIONS] for base in arpabet.IPA]
PHONES = {phone: number for number, phone in enumerate(sum(SILENCES + SPEECH, []), 1)}  # noqa: RUF017
MARKS = range(len(PHONES) + 1, len(PHONES) + 21)
"""The symbols that tell homophones apart. The first marks the optional silence."""
SILENCE_IDS = ":".join(str(PHONES[phone]) for variants in SILENCES for phone in variants)


def write_phone_set(shell: Shell) -> None:
    sets = [[PHONES[phone] for phone in variants] for variants in SILENCES + SPEECH]
    silences, speech = sets[: len(SILENCES)], sets[len(SILENCES) :]
    shell.write("sets.int", sets)
    shell.write("roots.int", (["shared", "split", *phones] for phones in sets))
    shell.write("positions.int", [*zip(*speech, strict=True), *zip(*silences, strict=True)])
    shell.write("marks.int", ([mark] for mark in MARKS))

    left_to_right = [{state: 0.75, state + 1: 0.25} for state in range(3)]
    ergodic = [dict.fromkeys(range(4), 0.25), *[dict.fromkeys(range(1, 5), 0.25)] * 3]
    entries = _topology(speech, left_to_right) + _topology(silences, [*ergodic, {4: 0.75, 5: 0.25}])
    shell.write("topo", [["<Topology>", *entries, "</Topology>"]])


def write_lexicon_fst(shell: Shell, lexicon: Lexicon, name: str, *, marked: bool) -> None:
    """Words are numbered from 1 in the lexicon's order. Half of them are followed by silence."""
    shell.write(f"{name}.txt", _lexicon_arcs(lexicon, marked))
    shell.run(f"fstcompile {name}.txt | fstarcsort --sort_type=olabel > {name}.fst")


def make_graph(shell: Shell, lexicon: Lexicon) -> None:
    """Compile the null grammar into `graph<size>.fst`, and its twin for the MLLR decoder."""
    size = len(lexicon)
    write_lexicon_fst(shell, lexicon, "test-lexicon", marked=True)
    loops = [(0, 0, word, word, math.log(size)) for word in range(1, size + 1)]
    shell.write("grammar.txt", [*loops, [0]])
    shell.run(
        "fstcompile grammar.txt | fstarcsort --sort_type=ilabel > grammar.fst",
        """fsttablecompose test-lexicon.fst grammar.fst | fstdeterminizestar --use-log=true
        | fstminimizeencoded | fstpushspecial > lg.fst""",
        """fstcomposecontext --read-disambig-syms=marks.int --write-disambig-syms=context-marks.int
        labels lg.fst | fstarcsort --sort_type=ilabel > clg.fst""",
        "make-h-transducer --disambig-syms-out=h-marks.int labels tri.tree tri.mdl > h.fst",
        f"""fsttablecompose h.fst clg.fst | fstdeterminizestar --use-log=true
        | fstrmsymbols h-marks.int | fstrmepslocal | fstminimizeencoded
        | add-self-loops --self-loop-scale=0.1 --reorder=true tri.mdl - vector{size}.fst""",
        f"fstconvert --fst_type=const vector{size}.fst graph{size}.fst",
    )


def _topology(sets: Sequence[Sequence[int]], states: Sequence[dict[int, float]]) -> list[object]:
    tokens: list[object] = ["<TopologyEntry> <ForPhones>"]
    tokens += [*(phone for phones in sets for phone in phones), "</ForPhones>"]
    for state, onward in enumerate(states):
        arcs = (f"<Transition> {target} {share}" for target, share in onward.items())
        tokens += [f"<State> {state} <PdfClass> {state}", *arcs, "</State>"]
    return [*tokens, f"<State> {len(states)} </State> </TopologyEntry>"]


def _lexicon_arcs(lexicon: Lexicon, marked: bool) -> Iterator[Sequence[float]]:
    start, between, pause, paused = range(4)
    half = math.log(2)
    yield from [(start, between, 0, 0, half), (start, pause, 0, 0, half)]
    yield from [(pause, paused, PHONES["SIL"], 0), (paused, between, MARKS[0] * marked, 0)]

    spelled = [(n, _placed(form)) for n, forms in enumerate(lexicon.values(), 1) for form in forms]
    sharing, seen = Counter(phones for _, phones in spelled), Counter[tuple[int, ...]]()
    last_state = paused
    for word, phones in spelled:
        seen[phones] += 1
        symbols = [*phones, MARKS[seen[phones]]] if marked and sharing[phones] > 1 else phones
        state = between
        for symbol in symbols[:-1]:
            last_state += 1
            yield state, last_state, symbol, word
            state, word = last_state, 0
        yield from ((state, target, symbols[-1], word, half) for target in (between, pause))
    yield [between]


def _placed(phones: Sequence[str]) -> tuple[int, ...]:
    places = ["_S"] if len(phones) == 1 else ["_B", *["_I"] * (len(phones) - 2), "_E"]
    return tuple(PHONES[phone + place] for phone, place in zip(phones, places, strict=True))
