"""Writes the reports that were asked for."""

from __future__ import annotations

from pathlib import Path

from phasediff.errors import PhasediffError
from phasediff.suite.run import Run


def write_reports(
    run: Run,
    *,
    json: Path | None = None,
    html: Path | None = None,
    markdown: Path | None = None,
    junit: Path | None = None,
) -> None:
    if json:
        from phasediff.reports.data import to_json

        write_report(json, to_json(run))
    if junit:
        from phasediff.reports.junit import to_junit

        write_report(junit, to_junit(run))
    if markdown:
        from phasediff.reports.markdown import to_markdown

        write_report(markdown, to_markdown(run))
    if html:
        from phasediff.reports.html import to_html

        write_report(html, to_html(run))


def write_report(path: Path, text: str) -> None:
    """Written in place, so that the path may be /dev/stdout or a file that a CI runner holds open."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise PhasediffError(f"cannot write {path}: {error.strerror}") from None
