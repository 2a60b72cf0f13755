"""Names a call. What it read is checked apart: see inputs.py."""

from __future__ import annotations

import os
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

from phasediff import running
from phasediff.config import runtimes
from phasediff.config.settings import Config, Phase
from phasediff.model import Program
from phasediff.running.command import named_paths
from phasediff.running.invocation import Invocation
from phasediff.system.digests import digest, expand, file_digest
from phasediff.system.watch import content_digest


def program_inputs(config: Config, program: Program, phase: Phase) -> list[Path] | None:
    """The program and what it is said to import, present or not. None if nobody has said."""
    from_profile = config.language.program_files(program, phase, (*program.roots, *config.roots))
    if from_profile is not None:
        return [program.path, *from_profile, *expand(config.imports or (), config.project)]
    if config.imports is not None:
        return [program.path, *program.roots, *expand(config.imports, config.project)]
    return None


def surroundings(env: Mapping[str, str]) -> str:
    """What a process can learn without naming a path."""
    system = os.uname()
    platform = (system.sysname, system.release, system.machine, os.geteuid())
    return digest(platform, tempfile.gettempdir(), sorted(env.items()))


class Keys:
    """The cache keys of one side in one phase."""

    def __init__(self, config: Config, call: Invocation, env: Mapping[str, str]) -> None:
        self._config, self._call = config, call
        self._own_files = [str(path) for path in named_paths(call.installation.command) if path.is_file()]
        # A stored outcome holds a status, which other code or other patterns may decide differently.
        profile = [sys.modules.get(kind.__module__) for kind in type(config.language).__mro__]
        deciders = [getattr(module, "__file__", "") for module in (runtimes, *profile)]
        deciders += sorted(Path(running.__file__).parent.glob("*.py"))
        self._unchanging = digest(
            list(map(file_digest, deciders)),
            (call.installation.command, call.args, call.execute, call.cwd, call.phase.format),
            repr(call.limits),
            [str(path) for path in (config.project, call.installation.home, *config.roots)],
            (config.crash_patterns, config.usage_patterns, config.language.name, surroundings(env)),
            (config.diagnostic_pattern, call.phase.loosenings),
        )

    def key(self, program: Program) -> str:
        """With the content of the program and the executable, so that going back to old ones is a hit."""
        names = [str(program.path), *self._own_files]
        words = [*map(str, program.roots), "", *self._call.flags(program)]
        return digest(self._unchanging, words, names, list(map(file_digest, names)))

    def declared_key(self, program: Program) -> str:
        """Where reads cannot be observed: with what is declared, and each directory the call is given."""
        config, call = self._config, self._call
        paths = [
            *(program_inputs(config, program, call.phase) or ()),
            *([program.path.parent] if config.imports is None else ()),
            *(*program.roots, *config.roots, *filter(None, [call.directory(program)])),
            *named_paths((*call.args, *call.execute, *call.flags(program))),
        ]
        contents = [(str(path), content_digest(path)) for path in paths]
        return digest(self.key(program), call.installation.version(), contents)
