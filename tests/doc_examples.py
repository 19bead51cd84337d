"""The examples on the pages under docs/."""

import re

from misheard.shipped import PROJECT


def code_blocks(page, language):
    text = (PROJECT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
