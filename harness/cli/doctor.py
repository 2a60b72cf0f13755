import sys
from collections import Counter

import click

from phasediff.cli.options import Paths, Phases, command
from phasediff.config.settings import Config
from phasediff.suite.doctor import examine
from phasediff.text import counted, inert

_COLOURS = {"ok": "green", "note": "blue", "warning": "yellow", "problem": "red"}


@command
def doctor(paths: Paths, config: Config, phases: Phases) -> None:
    """Try each side and phase once, and say what is wrong."""
    levels: Counter[str] = Counter()
    for remark in examine(config, paths, config.select(phases)):
        levels[remark.level] += 1
        text = inert(f"{remark.subject}: {remark.text}").replace("\n", "\n" + " " * 11)
        click.echo(click.style(f"{remark.level:<9}", fg=_COLOURS[remark.level]) + text)
    totals = [counted(levels[level], level) for level in ("problem", "warning") if levels[level]]
    click.echo(f"{', '.join(totals)}." if totals else "No problems found.")
    sys.exit(2 if levels["problem"] else 0)
