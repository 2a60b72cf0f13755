"""Annotations for GitHub Actions: one for each new cause, on the line of its smallest example."""

import os
from pathlib import Path

from phasediff.model import Result
from phasediff.reports.detail import cause_lines
from phasediff.reports.overview import Overview
from phasediff.suite.run import Run
from phasediff.text import counted, inert, one_line

MOST_ANNOTATIONS = 10  # of one level; GitHub drops a step's later ones


def annotations(run: Run, project: Path) -> str:
    """Workflow commands, a line each. `project` is the directory in which the programs' names start."""
    errors = [_command("error", failure, title="phasediff gate") for failure in run.failures]
    overview = Overview(run)
    if fixed := overview.fixed:
        message = f"{counted(len(fixed), 'known gap')} closed, this among them: run `phasediff accept`"
        errors.append(_command("error", message, file=_file(fixed[0], project), title="phasediff: fixed"))
    for ranked in overview.new[:MOST_ANNOTATIONS]:
        properties = {"file": _file(ranked.example, project)}
        if ranked.differences and ranked.differences[0].line:
            properties["line"] = str(ranked.differences[0].line)
        title = one_line(f"{ranked.cause.phase}: {ranked.cause.title}")
        facts = f"cause {ranked.cause.id}: {ranked.reach}; comparison: {one_line(ranked.example.comparison)}"
        errors.append(_command("error", "\n".join([facts, *cause_lines(ranked)]), **properties, title=title))
    warnings = [_command("warning", warning, title="phasediff") for warning in run.warnings]
    return "\n".join(errors[:MOST_ANNOTATIONS] + warnings[:MOST_ANNOTATIONS])


def _file(result: Result, project: Path) -> str:
    """GitHub wants paths from the top of the repository, which may be above the project."""
    return os.path.relpath(project / result.file, os.environ.get("GITHUB_WORKSPACE") or project)


def _command(level: str, message: str, **properties: str) -> str:
    listed = ",".join(
        f"{name}={_escape(value).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
    )
    return f"::{level} {listed}::{_escape(message)}"


def _escape(text: str) -> str:
    return inert(text).replace("%", "%25").replace("\n", "%0A")
