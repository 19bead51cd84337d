"""The step that calls a user's own function, such as a hearing aid's algorithm or an enhancer."""

import ast
import inspect
import runpy
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from importlib import import_module
from pathlib import Path
from threading import Lock
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, field_validator

from misheard.errors import InputError
from misheard.files.layout import Layout
from misheard.runtime.code_digest import imported_names
from misheard.settings.base import SAMPLE_RATE_HZ, UserPath
from misheard.stimuli.steps.step import Step, Trial

_RATE_NAMES = ("rate_hz", "rate", "sample_rate", "sample_rate_hz", "sampling_rate", "sr", "fs")
_MAX_PEAK = 100
_ONE_AT_A_TIME = Lock()
"""A user's function need not be safe to share among threads."""


class Python(Step):
    """Your own function of float32 samples at 16 kHz, with full scale at 1."""

    step: Literal["python"] = "python"
    function: Annotated[str, Field(pattern=r"^\w+(\.\w+)+$")]
    """Such as `my_steps.denoise`, for a function in `my_steps.py` in the working folder."""
    arguments: dict[str, Any] = Field(default_factory=dict)
    """Its keyword arguments."""
    files: tuple[UserPath, ...] = ()
    """Files besides its code that it depends on, such as weights. A change to one reruns it."""

    @field_validator("arguments")
    @classmethod
    def _typed(cls, value: Any) -> Any:
        return _typed(value)

    def apply(self, samples: np.ndarray, trial: Trial) -> np.ndarray:
        call = self.loaded
        offered: dict[str, Any] = {"rng": trial.generator("python", self.function, trial.snr)}
        offered |= dict.fromkeys(_RATE_NAMES, SAMPLE_RATE_HZ)
        taken = {name: offered[name] for name in self.parameters if name in offered}
        try:
            with _ONE_AT_A_TIME:
                result = np.asarray(call(samples.copy(), **taken | self.arguments), np.float32)
        except Exception as error:
            raise InputError(f"{self.function} failed: {type(error).__name__}: {error}") from None
        if result.ndim != 1 or not len(result) or not np.isfinite(result).all():
            raise InputError(f"{self.function} must return one row of finite samples, and did not")
        if np.abs(result).max() > _MAX_PEAK:
            raise InputError(f"{self.function} returned samples far beyond full scale, which is 1")
        if len(result) != len(samples):
            trial.speech = slice(None)
        return result

    @cached_property
    def loaded(self) -> Callable[..., Any]:
        module, _, name = self.function.rpartition(".")
        if (folder := str(Path.cwd())) not in sys.path:
            sys.path.append(folder)
        try:
            # Run from its source, so that neither Python's nor a notebook's cache hides an edit.
            own = _source(module)
            found = (runpy.run_path(str(own)) if own else vars(import_module(module))).get(name)
        except Exception as error:
            raise InputError(
                f"{module} cannot be imported: {type(error).__name__}: {error}"
            ) from None
        if not callable(found):
            raise InputError(f"{own or module} has no function {name}")
        return found

    @cached_property
    def parameters(self) -> list[str]:
        with suppress(ValueError):
            return list(inspect.signature(self.loaded).parameters)
        return []

    def open(self) -> None:
        _ = self.loaded

    def in_study(self, layout: Layout, experiment: str) -> Self:
        """Watch its file, and the files in the working folder that it imports."""
        module = self.function.rpartition(".")[0]
        sources = [found for found in [_source(module, [".", *sys.path])] if found]
        for source in sources:  # The list grows as imports lead on.
            sources += sorted({*filter(None, map(_source, _imports(source)))} - {*sources})
        return self.model_copy(update={"files": (*self.files, *sources)})

    def describe(self) -> str:
        given = ", ".join(f"{name}={value!r}" for name, value in self.arguments.items())
        return f"the sound was processed by the function {self.function}" + (
            given and f" ({given})"
        )


def _typed(value: Any) -> Any:
    """A config's values are all text until something types them, which here is their look."""
    if isinstance(value, dict):
        return {key: _typed(part) for key, part in value.items()}
    if isinstance(value, list):
        return [_typed(part) for part in value]
    for kind in (int, float):
        with suppress(ValueError):
            return kind(value) if isinstance(value, str) else value
    return {"true": True, "false": False}.get(value.lower(), value)


def _source(module: str, folders: Iterable[str] = (".",)) -> Path | None:
    """Find a module's file without importing the packages that it lies in."""
    stems = (Path(folder, *module.split(".")) for folder in folders)
    files = (one for stem in stems for one in (Path(f"{stem}.py"), stem / "__init__.py"))
    return next((one for one in files if one.is_file()), None)


def _imports(source: Path) -> list[str]:
    with suppress(SyntaxError, ValueError):
        return imported_names(ast.parse(source.read_bytes()))
    return []
