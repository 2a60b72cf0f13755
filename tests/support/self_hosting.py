"""A project whose compiler is tiny, real and written in its own language. Its stage 0 is sed."""

import shutil
from pathlib import Path

SOURCE = (Path(__file__).parents[1] / "harness/bootstrap/data/atc.at").read_text()
STAGE0 = r"""sed -e 's/@a/\&\&/g; s,@d,/,g; s/@l/</g; s/@m/-/g; s/@p/+/g' "$@" """
CONFIG = """\
corpus = ["cases/*.at"]
{top}
[reference]
command = "./stage0"
[candidate]
command = "./stage0"
[phases.translate]
args = "{{file}}"
[bootstrap]
source = "atc.at"
name = "atc"
build = "{build}"
{table}
"""


def set_up(project, *edits, table="", top="", stage0=STAGE0, build="{file}"):
    """Each edit is a text in the compiler's source and its replacement."""
    source = SOURCE
    for old, new in edits:
        assert source.count(old) == 1
        source = source.replace(old, new)
    project.write("atc.at", source)
    project.script("stage0", stage0)
    project.write("cases/valid.at", "int three = 1 @p 2;\n")
    project.write("cases/invalid.at", "\n\nint three = 1 @z 2;\n")
    project.write("phasediff.toml", CONFIG.format(table=table, top=top, build=build))
    return project


def bootstrap(project, *args, env=None):
    # These tests link some hundreds of compilers, which tcc does in a tenth of the time.
    quick = {"CC": "tcc"} if shutil.which("tcc") else {}
    return project.phasediff("bootstrap", "-n", "1", *args, env=quick | (env or {}))
