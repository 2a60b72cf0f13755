"""Throwaway projects, driven through real processes."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from phasediff.config.load import Flags, load_config

# Each scripted compiler is a shell script whose arguments are the phase and the file.
ECHO = 'cat "$2"'
PHASES = """
[phases.parse]
args = "parse {file}"
format = "sexpr"
"""


@dataclass
class Finished:
    status: int
    output: str  # both streams
    report: dict | None

    def verdicts(self):
        return {
            f"{result['file']}::{result['phase']}": result["verdict"] for result in self.report["results"]
        }


class Project:
    def __init__(self, root: Path):
        self.root = root
        root.mkdir(parents=True, exist_ok=True)

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def script(self, name, body):
        path = self.write(name, f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)
        return path

    def set_up(self, programs, reference=ECHO, candidate=ECHO, top="", phases=PHASES):
        """Two scripted compilers and a corpus of `programs`, which maps names under cases/ to texts."""
        self.script("reference", reference)
        self.script("candidate", candidate)
        for name, text in programs.items():
            self.write(f"cases/{name}", text)
        sides = '[reference]\ncommand = "./reference"\n[candidate]\ncommand = "./candidate"\n'
        self.write("phasediff.toml", f'corpus = ["cases/*.src"]\n{top}\n{sides}{phases}')
        return self

    def config(self, **flags):
        return load_config(Flags(**flags), self.root)

    def phasediff(self, *args, **options):
        return self._run("phasediff", *args, **options)

    def check(self, *args, **options):
        """`phasediff check` in one process, with its JSON report."""
        return self.phasediff("check", "-n", "1", "--json", "report.json", *args, **options)

    def pytest(self, *args, **options):
        return self._run("pytest", *args, **options)

    def _run(self, module, *args, cwd=None, env=None):
        report = (cwd or self.root) / "report.json"
        report.unlink(missing_ok=True)
        inherited = {
            name: value for name, value in os.environ.items() if not name.startswith(("PYTEST_", "GITHUB_"))
        }
        # On a CI machine pytest repeats each failure's whole text in its short summary.
        for name in ("CI", "BUILD_NUMBER"):
            inherited.pop(name, None)
        finished = subprocess.run(
            [sys.executable, "-m", module, *map(str, args)],
            cwd=cwd or self.root,
            env=inherited | (env or {}),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=600,
        )
        data = json.loads(report.read_bytes()) if report.exists() else None
        return Finished(finished.returncode, finished.stdout.decode(), data)
