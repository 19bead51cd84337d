"""The look that all figures share, and their files."""

import warnings
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.layout_engine import ConstrainedLayoutEngine

from misheard.files.writing import whole_file
from misheard.report.blocks import Picture
from misheard.tables import write_tsv

DOTS_PER_INCH = 200
SCREEN_PIXELS_PER_INCH = 100

_STYLE: dict[Any, Any] = {
    "font.family": "DejaVu Sans",  # It comes with matplotlib, and has the IPA.
    "font.size": 8.5,
    "axes.titlesize": 9,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#5b6670",
    "axes.axisbelow": True,
    "grid.color": "#e6eaed",
    "figure.labelsize": 8.5,
    "figure.constrained_layout.hspace": 0.08,
    "legend.frameon": False,
    "lines.linewidth": 1.4,
    "lines.markersize": 5,
    "pdf.fonttype": 42,  # Journals refuse matplotlib's default, Type 3.
    "text.parse_math": False,  # A dollar sign in a user's label is just that.
}


def save(picture: Picture, stem: Path) -> tuple[bytes, int]:
    """Write a picture's PNG, PDF and TSV. Return the PNG, and its width in the page."""
    write_tsv(picture.data, Path(f"{stem}.tsv"))
    with rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = picture.draw(picture.data)
        # Left with its layout engine, a figure would be drawn twice for each file.
        figure.set_dpi(DOTS_PER_INCH)
        ConstrainedLayoutEngine().execute(figure)
        figure.set_layout_engine(None)
        with whole_file(Path(f"{stem}.png")) as path:
            figure.savefig(path, dpi=DOTS_PER_INCH)
        with whole_file(Path(f"{stem}.pdf")) as path:
            figure.savefig(path, metadata={"CreationDate": None})
    return Path(f"{stem}.png").read_bytes(), round(figure.get_figwidth() * SCREEN_PIXELS_PER_INCH)
