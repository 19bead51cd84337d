"""A figure for a phone: the same pixels, with the panels below one another.

Drawing a second figure would double the time, and each kind would need a second layout.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox
from PIL import Image

LEAST_WIDTH_IN = 4
_GAP_PX = 20


def stacked(figure: Figure, image: Image.Image) -> Image.Image:
    """Cut a drawn figure's image into legend entries and panels, and set those in short rows.

    Each row of panels gets the labels that the figure has once for all.
    """

    def cut(*artists: Artist | None) -> Image.Image:
        boxes = [box for artist in artists if artist and (box := artist.get_tightbbox())]
        corners = Bbox.union(boxes).padded(3).get_points()
        (left, bottom), (right, top) = np.clip(corners, 0, image.size)
        return image.crop((left, image.height - top, right, image.height - bottom))

    def labels(turned: bool) -> list[Image.Image]:
        texts: list[Text] = [one for one in figure.texts if one.get_text()]
        return [cut(one) for one in texts if bool(one.get_rotation()) == turned]

    entries = [
        cut(*entry)
        for legend in figure.legends
        for entry in zip(legend.legend_handles, legend.get_texts(), strict=True)
    ]
    panels, left, below = [cut(axes) for axes in figure.axes], labels(True), labels(False)
    width_px = max(LEAST_WIDTH_IN * figure.dpi, *(one.width for one in panels))
    rows = [_beside(row) for row in _rows(entries, width_px)]
    rows += [_below([_beside([*left, *row]), *below]) for row in _rows(panels, width_px)]
    margin = Image.new("RGB", (round(width_px), 1), "white")
    return _below([*rows, margin])


def _rows(parts: Iterable[Image.Image], width_px: float) -> Iterator[list[Image.Image]]:
    row: list[Image.Image] = []
    for part in parts:
        if row and sum(one.width + _GAP_PX for one in row) + part.width > width_px:
            yield row
            row = []
        row.append(part)
    if row:
        yield row


def _beside(parts: Sequence[Image.Image]) -> Image.Image:
    height, x = max(part.height for part in parts), 0
    whole = Image.new("RGB", (sum(part.width + _GAP_PX for part in parts), height), "white")
    for part in parts:
        whole.paste(part, (x, (height - part.height) // 2))
        x += part.width + _GAP_PX
    return whole


def _below(parts: Sequence[Image.Image]) -> Image.Image:
    width, y = max(part.width for part in parts), 0
    whole = Image.new("RGB", (width, sum(part.height + _GAP_PX for part in parts)), "white")
    for part in parts:
        whole.paste(part, ((width - part.width) // 2, y))
        y += part.height + _GAP_PX
    return whole
