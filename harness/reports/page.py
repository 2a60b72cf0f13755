"""The shell of every HTML page: one file that loads nothing and runs only its own script.

A page's template extends `page.html`, and lives beside it or in the `templates` folder of `package`.
"""

from __future__ import annotations

import base64
import hashlib
import json
from collections.abc import Sequence
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from phasediff.model import SIDES, Difference
from phasediff.reports.detail import source_lines
from phasediff.text import counted, printable


def render_page(
    template: str,
    *,
    styles: Sequence[str] = (),
    scripts: Sequence[str] = (),
    data: object = None,
    package: str = "phasediff.reports",
    **context: Any,
) -> str:
    """`styles` and `scripts` name files to inline after the shell's own. Scripts see `data` as `DATA`."""
    loader = ChoiceLoader([PackageLoader(package), PackageLoader("phasediff.reports")])
    environment = Environment(
        loader=loader,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters.update(counted=counted, thousands="{:,}".format, source_lines=source_lines)

    def inlined(*names: str) -> Markup:
        return Markup("\n".join(loader.get_source(environment, name)[0] for name in names))

    script = inlined("page.js", *scripts)
    return environment.get_template(template).render(
        style=inlined("page.css", *styles),
        script=script,
        script_hash=Markup(base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()),
        data=Markup(json.dumps(_printable(data), separators=(",", ":")).replace("<", "\\u003c")),
        **context,
    )


def difference_data(difference: Difference) -> dict[str, object]:
    """What difference.js draws. A row that both sides share is given once."""
    return vars(difference) | {
        "title": None,
        "labels": None if difference.labels == SIDES else difference.labels,
        "view": [row[:1] if row[0] == row[1] else row for row in difference.view] or None,
        "folds": difference.folds or None,
    }


def _printable(data: object) -> object:
    """Every string made printable, and fields that are None left out."""
    if isinstance(data, dict):
        return {name: _printable(value) for name, value in data.items() if value is not None}
    if isinstance(data, list | tuple):
        return [_printable(value) for value in data]
    return printable(data) if isinstance(data, str) else data
