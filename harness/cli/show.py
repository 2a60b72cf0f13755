import os
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import click

from phasediff.cli.options import Paths, command, option
from phasediff.compare.dumps.index import UnreadableError
from phasediff.compare.dumps.outline import nodes_on_line, outline
from phasediff.compare.dumps.read import TREE_FORMATS, read_tree
from phasediff.config.corpus import find_programs, program_at
from phasediff.config.settings import Config, Phase
from phasediff.errors import PhasediffError
from phasediff.model import Outcome, Program, SideName, Status
from phasediff.running.compiler import Compiler
from phasediff.system.janitor import scratch_directory
from phasediff.text import inert, one_line, printable


@command
def show(
    paths: Paths,
    texts: Annotated[tuple[str, ...], option("A program to try; repeatable.", "TEXT", "-e", "--text")],
    phase_name: Annotated[str, option("The phase to run.", "P", "--phase", default="parse")],
    side: Annotated[SideName, option("The compiler to ask.", default="reference")],
    line: Annotated[int | None, option("Only the nodes on this line of the program.", "N")],
    in_full: Annotated[bool, option("Keep fields that are nil, false or empty.", None, "-v", "--verbose")],
    config: Config,
) -> None:
    """Show what one compiler makes of some programs, with trees laid out to be read."""
    if not paths and not texts:
        raise PhasediffError("name a program, or give one with -e")
    phase = config.phase(phase_name)
    programs = find_programs(config, paths) if paths else []
    with scratch_directory() as scratch, closing(Compiler(config, config.side(side))) as compiler:
        programs += [_saved(config, scratch / str(number), text) for number, text in enumerate(texts)]
        for program in programs:
            outcome = compiler.run(program, phase, fresh=True)
            ending = "" if outcome.status is Status.OK else f": {outcome.status} {outcome.detail}".rstrip()
            lines = [f"== {one_line(program.name)}{ending}"]
            lines += _output(config, program, phase, outcome, line, in_full)
            lines += printable(outcome.stderr).splitlines()
            click.echo(inert("\n".join(lines)))


def _saved(config: Config, folder: Path, text: str) -> Program:
    folder.mkdir()
    path = folder / f"program{config.suffix}"
    path.write_bytes(os.fsencode(text.removesuffix("\n") + "\n"))
    return replace(program_at(config, path), name=text)


def _output(
    config: Config, program: Program, phase: Phase, outcome: Outcome, line: int | None, in_full: bool
) -> Iterator[str]:
    if outcome.status is not Status.OK or phase.format not in TREE_FORMATS:
        if line and outcome.status is Status.OK:
            raise PhasediffError(f"--line needs a tree, and the format of {phase.name} is {phase.format}")
        yield from printable(outcome.stdout).splitlines()
        return
    try:
        root = read_tree(outcome.stdout, phase.format, config.language.dialect())
    except UnreadableError as error:
        yield from (f"This is no tree: {error}", *printable(outcome.stdout).splitlines())
        return
    nodes = list(nodes_on_line(root, line, program.path.read_bytes())) if line else [root]
    if not nodes:
        yield f"No node says that it is on line {line}."
    for node in nodes:
        yield from outline(node, in_full)
