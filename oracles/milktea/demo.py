"""Lays out the project of `phasediff demo`: the self-hosted compiler, the corpus and their configuration."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the corpus inside the package; a checkout has it at the top.
CORPUS = _PACKAGE / "corpus" if (_PACKAGE / "corpus").is_dir() else _PACKAGE.parents[1] / "corpus/milktea"

_CONFIG = """\
language = "milktea"
corpus = ["corpus/**/*.mt", "selfhost/*.mt"]
roots = ["corpus", "selfhost"]

[reference]
command = "{python} -m phasediff_oracles.milktea.stage0"
features = ["core"]

[candidate]
command = "build/stage1/mtc"
build = "{python} -m phasediff_oracles.milktea.stage0 build selfhost/main.mt -I selfhost -o build/stage1/mtc"
sources = ["selfhost"]
features = ["core"]

[[skip]]
files = ["corpus/language", "corpus/regressions"]
phases = ["check", "lower", "emit-c", "run"]
reason = "outside the core that the bundled compilers accept"

[[skip]]
files = ["selfhost/c*.mt", "selfhost/l*.mt", "selfhost/p*.mt", "selfhost/modules.mt"]
phases = ["check", "lower", "emit-c", "run"]
reason = "each imports much of the compiler, and main.mt compiles them all"

[bootstrap]
source = "selfhost/main.mt"
"""

_README = """\
# A phasediff demo

The reference is a compiler for a core of Milk Tea, written in Python and installed with phasediff.
The candidate, in `selfhost/`, is the same compiler written in Milk Tea. It is rebuilt whenever you change it.

```sh
phasediff check          # both compilers on corpus/ and selfhost/, in all six phases
pytest -n auto           # the same as pytest items, and the bootstrap
phasediff bootstrap      # the candidate builds itself, twice
phasediff fuzz --time 90s --store findings
```

## Break something

- In `selfhost/parse_expressions.mt`, change `binary(level + 1)` to `binary(level)`.
  `phasediff check --phase parse` shows that `a - b - c` now groups to the right.
- In `selfhost/c_expressions.mt`, change `and &&` to `and &`.
  `phasediff bootstrap` names a function of the compiler that needs `and` to stop early.
"""


def lay_out(directory: Path) -> None:
    for name, origin in (("selfhost", _PACKAGE / "selfhost"), ("corpus", CORPUS)):
        for file in (*origin.rglob("*.mt"), *origin.glob("README.md")):
            if file.is_relative_to(CORPUS / "mtc_only"):
                continue
            copy = directory / name / file.relative_to(origin)
            copy.parent.mkdir(parents=True, exist_ok=True)
            # Not the permissions: an installed package may be read-only.
            copy.write_bytes(file.read_bytes())
    for name, text in (("phasediff.toml", _CONFIG), ("README.md", _README), (".gitignore", "/build/\n")):
        (directory / name).write_text(text, encoding="utf-8")
