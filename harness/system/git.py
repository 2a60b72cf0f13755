"""Calls git."""

import os
import subprocess
from pathlib import Path

from phasediff.errors import PhasediffError
from phasediff.text import excerpt


def commit_of(repository: Path, revision: str) -> str:
    """Empty if there is none."""
    words = ("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
    return git(repository, *words, may_fail=True)


def git(directory: Path, *words: str, may_fail: bool = False) -> str:
    # Inside a hook these would point `reset` and `clean` at the user's own files.
    located = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")
    try:
        finished = subprocess.run(
            ["git", "-C", directory, "-c", f"core.hooksPath={os.devnull}", *words],
            env={name: value for name, value in os.environ.items() if name not in located},
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
    except FileNotFoundError:
        raise PhasediffError("this needs git, which was not found on PATH") from None
    if finished.returncode == 0:
        return os.fsdecode(finished.stdout).strip()
    if may_fail:
        return ""
    raise PhasediffError(f"git {words[0]} failed:\n{excerpt(finished.stderr or finished.stdout)}")
