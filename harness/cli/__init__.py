"""The `phasediff` command. Each subcommand is the function of its name in the module of its name."""

from __future__ import annotations

import importlib
import io
import signal
import sys
from typing import Any

import click

from phasediff.errors import PhasediffError, unknown
from phasediff.text import printable

COMMANDS = (
    "init",
    "doctor",
    "demo",
    "check",
    "explain",
    "show",
    "diff",
    "accept",
    "merge",
    "record",
    "coverage",
    "strength",
    "grow",
    "bootstrap",
    "generate",
    "reduce",
    "fuzz",
    "findings",
    "bisect",
)
INTERRUPTED = 130


class _Commands(click.Group):
    """Imports only the subcommand that is asked for, and keeps tracebacks from users."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in COMMANDS:
            raise click.UsageError(unknown("command", cmd_name, COMMANDS), ctx)
        command: click.Command = getattr(importlib.import_module(f"phasediff.cli.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (PhasediffError, OSError) as error:
            click.echo(f"phasediff: error: {printable(str(error))}", err=True)
            ctx.exit(2)
        except KeyboardInterrupt:
            click.echo("phasediff: interrupted", err=True)
            ctx.exit(INTERRUPTED)


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100, "show_default": True},
)
@click.version_option(package_name="phasediff")
def phasediff() -> None:
    """Compare a reference compiler with a candidate, phase by phase.

    Exit status: 0, nothing to report; 1, the compilers disagree, or one crashed, hung or was flaky;
    2, the comparison could not be made.
    """


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Unwinding, as for Ctrl-C, is what stops the compilers and removes scratch files.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    phasediff(prog_name="phasediff")
