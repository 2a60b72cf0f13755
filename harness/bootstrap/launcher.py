"""The script that a build tool gets as {compiler}. It notes each call, then starts the stage."""

import os
import shlex
from pathlib import Path

from phasediff.bootstrap.recipe import Words
from phasediff.system.mirror import mirror, mirrored


def write_launcher(scratch: Path, command: Words) -> Path:
    """To a tool that looks at its path, its date or its bytes, each is a new compiler."""
    # It takes the compiler's place in a mirror, for builds that look for files beside the compiler.
    root, place = scratch / "root", Path(command[0] if len(command) == 1 else "/compiler")
    mirror(root, (), kept=[place])
    note = f"""printf '%s\\0' call "$@" >>{shlex.quote(str(scratch))}/call-$$"""
    launcher = mirrored(root, place)
    launcher.write_bytes(os.fsencode(f'#!/bin/sh\n{note}\nexec {shlex.join(command)} "$@"\n'))
    launcher.chmod(0o755)
    return launcher


def noted_calls(scratch: Path) -> tuple[Words, ...]:
    notes = sorted(scratch.glob("call-*"))
    return tuple(tuple(os.fsdecode(note.read_bytes()).split("\0")[1:-1]) for note in notes)
