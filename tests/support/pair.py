"""The bundled compilers, as commands."""

import functools
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from phasediff_oracles.milktea.planted import SOURCES

CORPUS = Path(__file__).parents[2] / "corpus/milktea"
STAGE0 = (sys.executable, "-m", "phasediff_oracles.milktea.stage0")


def call(compiler, *arguments, cwd=None, env=None):
    """The exit status and both streams, with one character for each byte."""
    command = [*compiler, *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, env=os.environ | (env or {}), capture_output=True, timeout=600)
    return done.returncode, done.stdout.decode("latin-1"), done.stderr.decode("latin-1")


def build_compiler(compiler, sources, output):
    status, _, errors = call(
        compiler, "build", "-I", sources, sources / "main.mt", "-o", output, "--no-cache"
    )
    assert status == 0, errors
    return (str(output),)


def output_of(compiler, sample, directory):
    """What the sample prints, once this compiler has built it."""
    entry = sample.write(directory)
    status, _, errors = call(compiler, "build", entry, "-I", directory, "-o", directory / "out", "--no-cache")
    assert status == 0, errors + sample.source
    return subprocess.run([directory / "out"], capture_output=True, check=True, timeout=20).stdout


@functools.cache
def _scratch():
    return tempfile.TemporaryDirectory(prefix="phasediff-pair-")


@functools.cache
def stage1():
    return build_compiler(STAGE0, SOURCES, Path(_scratch().name, "stage1"))


def both(*arguments, **options):
    """What both compilers do, which must be the same."""
    outcome = call(STAGE0, *arguments, **options)
    assert call(stage1(), *arguments, **options) == outcome
    return outcome
