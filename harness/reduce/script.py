"""The interestingness script for C-Vise or shrinkray. The script runs this module."""

from __future__ import annotations

import json
import shlex
import sys
from dataclasses import asdict, replace
from pathlib import Path

import msgspec

from phasediff.config.load import Flags, load_config
from phasediff.errors import PhasediffError
from phasediff.reduce.holding import Held
from phasediff.reduce.inputs import read_input
from phasediff.text import one_line
from phasediff.trial.bench import Bench

VERSION = 1
_SCRIPT = """\
#!/bin/sh
# Exits with 0 if the program still has cause {cause.id} in the {cause.phase} phase:
#   {title}
# The program is the first argument or, without one, the file of its name in the working directory.
[ $# -gt 0 ] || set -- {name}
exec {python} -m phasediff.reduce.script {details} "$1"
"""


def script_text(flags: Flags, file: Path, held: Held) -> str:
    """`file` is the original, which gives the program its module name and its surroundings."""
    details = {
        "version": VERSION,
        "directory": Path.cwd(),
        "file": file,
        # One call for each process: a warm server would cost more than it saves.
        "flags": asdict(replace(flags, no_warm=True)),
        "held": asdict(held),
    }
    return _SCRIPT.format(
        cause=held.cause,
        title=one_line(held.cause.title),
        name=shlex.quote(file.name),
        python=shlex.quote(sys.executable),
        details=shlex.quote(json.dumps(details, default=str)),
    )


def is_interesting(details: str, program: Path) -> bool:
    data = json.loads(details)
    if data["version"] != VERSION:
        raise PhasediffError(
            "this script is from another release; write it again with `phasediff reduce --script`"
        )
    flags, held = Flags(**data["flags"]), msgspec.convert(data["held"], Held)
    config = load_config(flags, Path(data["directory"]))
    given = read_input(config, Path(data["file"]), text=program.read_bytes())
    with Bench(config) as bench:
        return held.test(bench, given.sample) is not None


if __name__ == "__main__":
    try:
        sys.exit(0 if is_interesting(sys.argv[1], Path(sys.argv[2])) else 1)
    except (PhasediffError, OSError) as error:
        print(f"phasediff: error: {error}", file=sys.stderr)
        sys.exit(2)
