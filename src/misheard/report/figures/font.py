"""The figures' typeface, cut down so that PDFs are quick to write."""

import atexit
import os
from functools import cache
from tempfile import NamedTemporaryFile

from fontTools import subset
from matplotlib import get_data_path
from matplotlib.font_manager import fontManager

FAMILY = "DejaVu Sans"
"""It comes with matplotlib, and has the IPA."""
_COMMON = "DejaVu Sans Common"
_CHARACTERS = [*range(0x20, 0x180), *range(0x250, 0x370), *map(ord, "βθκχ–‘’“”…↑↓−∅")]
"""Latin, the IPA with its diacritics, and the signs in our own labels."""


@cache
def font_families() -> list[str]:
    """Name a font of just the common characters of `FAMILY`, and then the whole, for any others.

    Each PDF embeds its own subset of the font, and to cut that from all 6,000 glyphs takes longer
    than to draw the figure.
    """
    options = subset.Options(legacy_kern=True, hinting=False)
    options.drop_tables += ["FFTM", "GDEF", "GPOS", "GSUB", "MATH"]
    font = subset.load_font(f"{get_data_path()}/fonts/ttf/DejaVuSans.ttf", options)
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=_CHARACTERS)
    subsetter.subset(font)
    for name in font["name"].names:
        name.string = name.toUnicode().replace(FAMILY, _COMMON)
    with NamedTemporaryFile(suffix=".ttf", delete=False) as file:
        font.save(file)
    atexit.register(os.remove, file.name)
    fontManager.addfont(file.name)
    return [_COMMON, FAMILY]
