"""A failing sample, told in plain text."""

from __future__ import annotations

from phasediff.config.sample import Sample
from phasediff.reports.terminal import describe
from phasediff.text import counted, inert, one_line
from phasediff.trial.failure import Failure

_MOST_LINES = 200


def describe_failure(sample: Sample, failure: Failure) -> str:
    """The program as source that can be copied, then what went wrong and who is to blame."""
    lines = sample.source.rstrip("\n").split("\n")
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = [f"… {counted(len(lines) - _MOST_LINES, 'more line')}"]
    blame = [f"blame: {failure.blame}"] if failure.wrong else []
    return "\n".join([inert("\n".join(lines)), "", describe(failure.result), *blame])


def headline(failure: Failure) -> str:
    return f"cause {failure.cause.id} in {failure.cause.phase}: {one_line(failure.cause.title)}"


def size(files: list[bytes]) -> str:
    lines = sum(len(text.splitlines()) for text in files)
    return f"{counted(lines, 'line')}, {counted(sum(map(len, files)), 'byte')}"
