"""The HTML file and the figures beside it."""

import base64
import io
import re

import numpy as np
import pandas as pd
import pytest
import soundfile
from planted_studies import study

from misheard.jobs.report import write_report
from misheard.report.blocks import (
    Alignment,
    Alignments,
    Chapter,
    Clip,
    Clips,
    Missing,
    Picture,
    Report,
    Section,
    Table,
    Text,
    Value,
)
from misheard.report.figures.matrices import matrices
from misheard.report.page import MAX_BYTES, render
from misheard.tables import read_tsv

NOISE = np.random.default_rng(0).integers(-9000, 9000, 16_000, dtype=np.int16)


def report_of(*blocks, text="test"):
    chapter = Chapter("test", text, {text: [text]}, [text], [Section(text, list(blocks))])
    return Report(text, [text], [chapter], [text])


@pytest.fixture(scope="module")
def page(sentence_inputs, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    figures = path.parent / "figures"
    write_report(
        **sentence_inputs,
        report=path,
        findings=path.with_name("findings.txt"),
        figures=figures,
        study=study("sentences"),
    )
    return path


def test_each_figure_has_its_pdf_and_its_numbers(page):
    html = page.read_text()
    links = re.findall(r'href="(figures/.+?)\.pdf"', html)
    assert len(set(links)) == html.count("<img") >= 6
    for link in links:
        assert (page.parent / f"{link}.pdf").read_bytes().startswith(b"%PDF")
        assert len(read_tsv(page.parent / f"{link}.tsv"))


def test_the_page_needs_nothing_else(page):
    html = page.read_text()
    assert set(re.findall(r'src="([^/]*)', html)) == {"data:image", "data:audio"}
    assert not re.search(r"<script|<link|url\(|@import|https?:", html)
    assert page.stat().st_size < MAX_BYTES < 15e6


def test_no_missing_number_shows_as_nan(page):
    assert not re.search(r"\bnan\b", re.sub("<[^>]*>", " ", page.read_text()), re.IGNORECASE)


def test_typed_text_stays_text(tmp_path):
    typed = '"><b>$\\x$'
    cell = {"panel": typed, "scale": "percent", "presented_ipa": typed, "answered_ipa": typed}
    cells = pd.DataFrame([cell | {"value": 100, "mark": "", "presentations": 1}])
    blocks = [
        Text(typed),
        Missing(f"{typed} `{typed}`"),
        Table(typed, [{typed: typed, (typed, typed): Value(typed, typed)}], typed, typed),
        Picture("matrix", typed, typed, cells, matrices),
        Alignments(typed, [Alignment(typed, [("S", typed, typed)])]),
        Clips(typed, [Clip(typed, "original", typed, NOISE[:10])]),
    ]
    html = render(report_of(*blocks, text=typed), tmp_path)
    assert "<b>" not in html
    assert "&lt;b&gt;" in html


def test_a_clip_holds_the_very_samples(tmp_path):
    html = render(report_of(Clips("Sound", [Clip("Quiet", "original", "a", NOISE)])), tmp_path)
    flac = base64.b64decode(re.search(r'audio/flac;base64,([^"]*)', html)[1])
    np.testing.assert_array_equal(soundfile.read(io.BytesIO(flac), dtype="int16")[0], NOISE)


def test_the_largest_block_gives_way_to_the_size_limit(tmp_path):
    large = Table("Large", [{"Word": "x" * 500}] * 100, source="large")
    small = Table("Small", [{"Word": "kept"}])
    html = render(report_of(large, small), tmp_path, max_bytes=30_000)
    assert len(html.encode()) <= 30_000
    assert "“Large” is left out" in html
    assert 'href="test/large.tsv"' in html
    assert ">kept</td>" in html
