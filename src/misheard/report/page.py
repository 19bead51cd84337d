"""From a report's blocks to one HTML file that needs nothing else."""

import base64
import io
from collections import Counter
from itertools import groupby
from pathlib import Path

import soundfile
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from misheard.report.blocks import Block, Clip, Clips, Missing, Picture, Report, Table, Text, Value
from misheard.report.figures.saving import save
from misheard.settings.base import SAMPLE_RATE_HZ

MAX_BYTES = 14_000_000
MAX_ROWS = 400
FOLD_ROWS = 24

_TEMPLATES = Environment(
    loader=PackageLoader("misheard.report"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(report: Report, figures: Path, *, max_bytes: int = MAX_BYTES) -> str:
    """Save the figures in a folder beside the page, and return the page.

    While it is too large, its largest block gives way to a line that says where to find it.
    """
    macros = vars(_TEMPLATES.get_template("blocks.html").module)
    html: dict[int, Markup] = {}
    stand_ins: dict[int, Markup] = {}
    used: Counter[str] = Counter()
    for chapter in report.chapters:
        for block in (block for section in chapter.sections for block in section.blocks):
            stem, source = "", ""
            if isinstance(block, Table) and block.source:
                source = f"{chapter.name}/{block.source}.tsv"
            if isinstance(block, Picture):
                stem = f"{chapter.name}-{block.name}"
                used[stem.casefold()] += 1
                if (count := used[stem.casefold()]) > 1:
                    stem += f"-{count}"
                source = f"{figures.name}/{stem}.pdf"
            macro = macros[type(block).__name__.lower()]
            html[id(block)] = macro(block, **_details(block, figures / stem, source))
            if not isinstance(block, Text | Missing):
                stand_ins[id(block)] = macros["left_out"](block, source)

    def page() -> str:
        template = _TEMPLATES.get_template("page.html")
        text = template.render(report=report, html=lambda block: html[id(block)])
        return text.replace(" dB", "\N{NO-BREAK SPACE}dB")

    size = len(page().encode())
    for key in sorted(stand_ins, key=lambda key: -len(html[key])):
        if size > max_bytes:
            size -= len(html[key].encode()) - len(stand_ins[key].encode())
            html[key] = stand_ins[key]
    return page()


def plain_findings(report: Report) -> str:
    """Return the page's warnings and openings, with a line for each sentence."""
    openings = (
        [f"{one.name}: {one.summary}", *(f"- {x}" for x in one.opening)] for one in report.chapters
    )
    return "\n".join("\n".join([*lines, ""]) for lines in (report.warnings, *openings) if lines)


def _details(block: Block, stem: Path, source: str) -> dict[str, object]:
    """Return what a block's macro needs besides the block."""
    if isinstance(block, Picture):
        png, width_px = save(block, stem)
        link = f"{stem.parent.name}/{stem.name}"
        return {"png": _data_url("image/png", png), "width_px": width_px, "link": link}
    if isinstance(block, Table):
        return _laid_out(block) | {"source": source}
    if isinstance(block, Clips):
        snrs = [list(clips) for _, clips in groupby(block.clips, lambda clip: clip.snr)]
        return {"snrs": snrs, "sound": _sound}
    return {}


def _laid_out(table: Table) -> dict[str, object]:
    rows = table.rows[:MAX_ROWS]
    columns = list(dict.fromkeys(column for row in rows for column in row))
    pairs = [column if isinstance(column, tuple) else ("", column) for column in columns]
    groups = [(name, len(list(run))) for name, run in groupby(group for group, _ in pairs)]
    numeric = [any(isinstance(row.get(column), Value) for row in rows) for column in columns]
    return {
        "groups": groups if any(name for name, _ in groups) else [],
        "headings": [(name, right) for (_, name), right in zip(pairs, numeric, strict=True)],
        "rows": [[row.get(column, "") for column in columns] for row in rows],
        "folded": table.folded or len(rows) > FOLD_ROWS,
    }


def _sound(clip: Clip) -> str:
    """FLAC keeps the very samples that the responders were given."""
    file = io.BytesIO()
    soundfile.write(file, clip.samples, SAMPLE_RATE_HZ, format="FLAC")
    return _data_url("audio/flac", file.getvalue())


def _data_url(media_type: str, data: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"
