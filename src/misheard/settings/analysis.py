"""What is computed from the responses."""

from misheard.settings.base import Settings


class Analysis(Settings):
    """Breakdowns and contrasts."""

    by: tuple[str, ...] = ()
    """Manifest columns, such as `dialect`, that each get rows of their own."""
