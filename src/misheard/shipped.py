"""Where the workflow and the shipped configs are, in a checkout or in an installed package."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
PROJECT = _PACKAGE / "project" if (_PACKAGE / "project").is_dir() else _PACKAGE.parents[1]
"""The wheel carries the repository's `Snakefile`, `workflow/`, `config/` and `envs/`."""


def default_config() -> Path:
    """Return the working folder's `config/config.yaml` or, if it has none, the shipped demo."""
    own = Path("config/config.yaml")
    return own if own.exists() else PROJECT / own
