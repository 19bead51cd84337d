"""The GMM-HMM recognizer: how it is trained, searched and adapted."""

from typing import Any, Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, field_validator

from misheard.settings.base import QUIET, Name, Settings, Snr, UserPath
from misheard.settings.stimuli import Features


class Training(Settings):
    """The size of the acoustic model and the schedule that grows it."""

    context: Literal["monophone", "triphone"] = "triphone"
    """Whether a phone's states depend on its neighbours. For closed sets the default is no."""
    states: PositiveInt = 1600
    """The most tied states that the tree may make."""
    gaussians: PositiveInt = 10_000
    """Gaussians in all, shared among the states by occupancy."""
    gaussians_per_state: PositiveInt | None = None
    """The same number for every state, in place of `gaussians`. For closed sets, by default 8."""
    silence_factor: PositiveInt = 1
    """With `gaussians_per_state`: how many times as many Gaussians silence has."""
    min_gain: float = Field(default=200, ge=0)
    """The least gain in log likelihood for which the tree splits a state."""
    min_state_frames: PositiveInt = 100
    """The fewest frames that the tree leaves in a state."""
    min_gaussian_frames: PositiveInt = 20
    """The fewest frames per Gaussian that splitting leaves."""
    variance_floor: float = Field(default=0.01, gt=0, le=1)
    """The least variance, as a share of the variance of all frames."""
    seed_utterances: PositiveInt = 500
    """How many of the shortest utterances the flat start uses."""
    seed_passes: PositiveInt = 16
    """Passes of alignment and re-estimation in the flat start."""
    rounds: int = Field(default=3, ge=1, le=20)
    """Alignments of the whole corpus."""
    passes: PositiveInt = 7
    """Re-estimations after each of those alignments."""
    beam: PositiveFloat = 100
    """The beam of forced alignment, in log likelihood. It widens for an utterance that fails."""
    max_lost: float = Field(default=0.1, ge=0, le=1)
    """The share of utterances that may fail to align before the run stops."""
    held_out: float = Field(default=0.1, ge=0, lt=1)
    """The share of talkers kept out of training, for tuning the decoder's weights."""


class Decoding(Settings):
    """The search. A path scores its log likelihood, plus `scale` times its log probability under
    the grammar, less `word_penalty` for each word."""

    beam: PositiveFloat = 110
    """How far below the best path a path survives, in log likelihood."""
    max_active: PositiveInt = 2000
    """The most states that survive a frame."""
    scale: PositiveFloat | None = None
    """The weight of the grammar; tuned on held-out talkers unless given."""
    word_penalty: float | None = None
    """The cost of a word; tuned on held-out talkers unless given."""


class Adaptation(Settings):
    """Unsupervised MLLR with one regression class, per talker."""

    variances: bool = False
    """Scale the variances too."""
    min_frames: PositiveInt = 1000
    """The fewest frames of speech for a full transform; with fewer, a simpler one is used."""


class GmmHmm(Settings):
    """The recognizer that misheard trains itself."""

    type: Literal["gmm-hmm"] = "gmm-hmm"
    corpus: Name | None = None
    """The training corpus."""
    model: UserPath | None = None
    """A trained model to use in place of a training corpus. It brings its own `features`."""
    seed_corpus: Name | None = None
    """A corpus with phone labels, from which monophones start in place of a flat start."""
    condition: Literal["quiet", "matched", "multi"] = "quiet"
    """Train in quiet, at each test SNR in turn, or on a mixture of `training_snrs`."""
    training_snrs: tuple[Snr, ...] = Field(default=(QUIET, "20", "10", "0"), min_length=1)
    """For multi-condition training: each utterance is heard at one of these."""
    features: Features = Features()
    """The front end."""
    training: Training = Training()
    """The acoustic model."""
    decoding: Decoding = Decoding()
    """The search, for sentences."""
    adaptation: Adaptation | None = Adaptation()
    """For sentences; `none` turns it off."""

    def training_condition(self, snr: str) -> str:
        """Name the model that answers at an SNR."""
        if self.model:
            return "named"
        if self.condition == "matched":
            return QUIET if snr == QUIET else f"snr{snr}"
        return self.condition

    def for_closed_sets(self) -> Self:
        """Take the logatome paper's kind of model and of mean, as far as the config names none."""
        given = self.training.model_fields_set
        paper: dict[str, Any] = {} if "context" in given else {"context": "monophone"}
        if not {"gaussians", "gaussians_per_state"} & given:
            paper["gaussians_per_state"] = 8
        # The mean of one short word is mostly its vowel.
        uncentred = {"mean_subtraction": "none"} | self.features.model_dump(exclude_unset=True)
        return self.model_copy(
            update={
                "training": self.training.model_copy(update=paper),
                "features": self.features.model_copy(update=uncentred),
            }
        )

    @field_validator("adaptation", mode="before")
    @classmethod
    def _switch(cls, value: Any) -> Any:
        return {"none": None, "false": None, "mllr": {}, "true": {}}.get(str(value).lower(), value)
