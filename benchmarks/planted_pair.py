"""The bundled compilers with bugs planted, for fuzz_planted.py and reduce.py."""

import sys
from pathlib import Path

from planted_bugs import STAGE0, build

from phasediff.config.load import Flags, load_config
from phasediff.config.settings import Config

STAGE0_COMMAND = f"{sys.executable} -m {STAGE0}"


def stage1(directory: Path, *bugs: str) -> str:
    """The command of the self-hosted compiler with these bugs. One built there before is used again."""
    project = directory / ("+".join(bugs) or "healthy")
    if not (project / "stage1").exists():
        project.mkdir(parents=True, exist_ok=True)
        build(project, list(bugs), [stage1(directory)] if bugs else [sys.executable, "-m", STAGE0])
    return str(project / "stage1")


def pair(directory: Path, reference: str, candidate: str) -> Config:
    (directory / "phasediff.toml").write_text('language = "milktea"\n')
    return load_config(Flags(reference=reference, candidate=candidate), directory)
