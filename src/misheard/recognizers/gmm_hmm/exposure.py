"""What each of a GMM-HMM's models is trained on, and which of them answers which trials."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING
from urllib.parse import quote

from misheard.recognizers.protocol import Role
from misheard.settings.base import QUIET
from misheard.settings.conditions import ORIGINAL
from misheard.stimuli.recipe import Chain, Recipe
from misheard.stimuli.steps.resynthesis import Resynthesis

if TYPE_CHECKING:
    from misheard.recognizers.gmm_hmm.recognizer import GmmHmm


@dataclass(frozen=True)
class Exposure:
    condition: str
    """`quiet`, `multi` or such as `snr10`; then, unless it is the experiment's noise, `+babble`."""
    signals: Mapping[str, Chain]
    snrs: tuple[str, ...]
    """Each training utterance gets one of the signals and one of these."""
    without: str = ""
    """The talker who is left out of training, and whom the model answers."""

    @property
    def name(self) -> str:
        """The name of its folder."""
        return self.condition + (self.without and f"~{quote(self.without, safe='')}")


def exposures(recognizer: "GmmHmm", role: Role, snr: str, signal: str) -> list[Exposure]:
    """Return the model that answers a signal at an SNR, or one for each talker who is left out."""
    plain = {ORIGINAL: (role.noise,)}
    if recognizer.model:
        return [Exposure("named", {}, ())]
    if recognizer.condition == "matched":
        found = _matched(role, signal, snr)
    elif recognizer.condition == "multi":
        own = recognizer.training_signals
        named = {name: _learnt(chain or role.signals[name]) for name, chain in own.items()}
        found = Exposure("multi", named or plain, recognizer.training_snrs)
    else:
        found = Exposure(QUIET, plain, (QUIET,))
    talkers = role.talkers() if recognizer.leave_one_out else [""]
    return [replace(found, without=talker) for talker in talkers]


def in_quiet(exposure: Exposure, role: Role) -> Exposure:
    """Return the exposure to the same speech, of the same lengths, without its noise."""
    if exposure.condition == "multi" and exposure.signals != {ORIGINAL: (role.noise,)}:
        return replace(exposure, condition=f"multi+{QUIET}", snrs=(QUIET,))
    _, _, signal = exposure.condition.partition("+")
    if exposure.snrs == (QUIET,) and exposure.condition != "multi":
        return exposure
    return replace(_matched(role, signal, QUIET), without=exposure.without)


def all_exposures(recognizer: "GmmHmm", role: Role) -> Iterator[Exposure]:
    """Yield those that answer, with repeats."""
    for snr, signal in role.design.conditions:
        yield from exposures(recognizer, role, snr, signal)


def _matched(role: Role, signal: str, snr: str) -> Exposure:
    """Signals that sound alike in training share the model of the experiment's own noise."""
    condition, plain = QUIET if snr == QUIET else f"snr{snr}", (role.noise,)
    chain = _learnt(role.signals[signal]) if signal else plain
    if Recipe.of(*chain).at([snr]) == Recipe.of(*plain).at([snr]):
        return Exposure(condition, {ORIGINAL: plain}, (snr,))
    return Exposure(f"{condition}+{signal}", {signal: chain}, (snr,))


def _learnt(chain: Chain) -> Chain:
    """A last resynthesis gives back the features that it got, so training does without it."""
    return chain[:-1] if chain and isinstance(chain[-1], Resynthesis) else chain
