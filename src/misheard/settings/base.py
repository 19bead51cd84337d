"""The base of all settings, and the kinds of value that several of them share."""

import math
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, StringConstraints, ValidationInfo

SAMPLE_RATE_HZ = 16_000
QUIET = "quiet"


class Settings(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        use_attribute_docstrings=True,
        validate_default=True,
        defer_build=True,
    )


def snr_label(value: object) -> str:
    """Spell an SNR the one way that tables and paths do: `quiet`, `-10` or `2.5`."""
    text = str(value).strip().lower().replace("−", "-").replace(",", ".")
    if text in (QUIET, "clean"):
        return QUIET
    try:
        snr_db = float(text.removesuffix("db"))
    except ValueError:
        snr_db = math.nan
    if not math.isfinite(snr_db):
        raise ValueError(f"an SNR is 'quiet' or a number of dB, not {value!r}")
    return f"{snr_db + 0.0:g}"


def snr_db(label: str) -> float:
    """Return an SNR label as a number, with quiet as infinity."""
    return math.inf if label == QUIET else float(label)


def _expand(value: Any, info: ValidationInfo) -> Any:
    if not isinstance(value, str):
        return value
    data_dir = (info.context or {}).get("data_dir") or "resources"
    return Path(value.replace("$data_dir", str(data_dir))).expanduser()


Snr = Annotated[str, BeforeValidator(snr_label)]
Signal = Literal["original", "resynthesized"]
Name = Annotated[str, StringConstraints(pattern=r"^\w[\w.-]*$")]
"""A name that is also a folder's."""
UserPath = Annotated[Path, BeforeValidator(_expand)]
"""Relative to the working folder; `$data_dir` stands for the study's `data_dir`."""


class Language(Settings):
    """How text becomes words and words become phones."""

    code: str = "en"
    lexicon: UserPath | None = None
    phones: UserPath | None = None
