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
    environment.filters.update(counted=counted, thousands="{:,}".format)

    def inlined(*names: str) -> Markup:
        return Markup("\n".join(loader.get_source(environment, name)[0] for name in names))

    script = inlined("page.js", *scripts)
    return environment.get_template(template).render(
        style=inlined("page.css", *styles),
        script=script,
        script_hash=Markup(base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()),
        data=Markup(json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")),
        **context,
    )
