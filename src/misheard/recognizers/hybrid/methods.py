"""What the methods say of a hybrid."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from misheard.recognizers.gmm_hmm.exposure import all_exposures
from misheard.recognizers.gmm_hmm.methods import tested, trained, units
from misheard.recognizers.protocol import Role
from misheard.settings.base import QUIET
from misheard.settings.phrases import counted, listed

if TYPE_CHECKING:
    from misheard.recognizers.hybrid.recognizer import Hybrid


def describe(hybrid: "Hybrid", role: Role, describe_corpus: Callable[[str], str]) -> str:
    network = hybrid.network
    text = f"a neural hybrid that had been trained before ({getattr(hybrid.model, 'name', '')})."
    if hybrid.corpus:
        text = (
            f"a neural hybrid, {trained(hybrid, role, describe_corpus)}. Its network learnt, by "
            f"cross-entropy, the aligned states of a GMM-HMM of {units(hybrid, role)}."
        )
        if hybrid.holds_talkers_out(role):
            text += " It did not learn from the talkers who were held out for tuning."
        if changes := listed(_augmentation(hybrid, role)):
            text += f" In each epoch, an utterance had {changes}."
        for of_test, other in hybrid.training_recordings.items():
            text += f" In training, {other.name} stood in for the recording {of_test.name}."
    mean = "each band's mean" if network.mean_subtraction else "their overall level"
    epochs = counted(network.epochs, "epoch") if network.epochs else ""
    return (
        f"{text} The network heard 40 log mel bands every 10 ms, less {mean}, through two "
        f"convolutions and {counted(network.blocks, 'residual block')} of width {network.width}, "
        f"{network.context_ms} ms to either side{epochs and f', and was trained for {epochs}'}. "
        f"Its posteriors were divided by the states' priors. {tested(hybrid, role)}"
    ).rstrip()


def _augmentation(hybrid: "Hybrid", role: Role) -> Iterator[str]:
    is_noisy = any(set(one.snrs) != {QUIET} for one in all_exposures(hybrid, role))
    if is_noisy and hybrid.adds_training_noise(role):
        yield "fresh noise"
    if spread := hybrid.network.perturbation:
        yield f"its tempo and frequencies scaled by up to {spread:.0%}"
    if masks := hybrid.network.masks:
        yield f"{counted(masks, 'band')} of frequencies hidden in each 1.5 s"
