"""A project with two copies of tally, the small compiler in Ruby that lies beside this file."""

import shutil
from pathlib import Path

import pytest

needs_ruby = pytest.mark.skipif(not shutil.which("ruby"), reason="Ruby is not installed")

ACCEPTED = {
    "shapes": "let side = 4  # in métres\nlet area = side * side\n",
    "fits": "import shapes\nlet fits = (side + 1) * 2 < area + 3 * 5\n",
}
# Each program with the first phase that refuses it, and the message.
REFUSED = {
    "stray": ("let a = 1 ? 2\n", "lex", '1: error: stray character "?"'),
    "unclosed": ("let a = 1\nlet b = (a\n", "parse", "2: error: expected close"),
    "mistyped": ("let a = (1 < 2) + 3\n", "check", "1: error: plus needs two numbers"),
    "orphan": ("import absent\n", "check", "1: error: no module absent"),
}
SIDE = '[{0}]\ncommand = "ruby -I{0}/lib {0}/bin/tally"\nsources = ["{0}/lib"]\npreload = ["tally"]\n'
PHASE = '[phases.{0}]\nargs = "{0} {{file}}"\nformat = "sexpr"\n'


def set_up(project):
    for side in ("reference", "candidate"):
        shutil.copytree(Path(__file__).parent / "tally", project.root / side)
    for name, text in (ACCEPTED | {name: case[0] for name, case in REFUSED.items()}).items():
        project.write(f"cases/{name}.tally", text)
    tables = [*map(SIDE.format, ("reference", "candidate")), *map(PHASE.format, ("lex", "parse", "check"))]
    project.write("phasediff.toml", 'corpus = ["cases/*.tally"]\n' + "".join(tables))
    return project
