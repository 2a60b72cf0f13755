"""Names everything that an outcome depends on."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from itertools import pairwise
from pathlib import Path

from phasediff.cache.digests import digest, expand, file_digest
from phasediff.cache.store import FORMAT
from phasediff.cache.watch import content_digest
from phasediff.config.settings import Config, Phase
from phasediff.model import Program
from phasediff.running import classify, invocation
from phasediff.running.command import named_paths
from phasediff.running.installation import Tool
from phasediff.running.invocation import Invocation


def program_inputs(config: Config, program: Program, phase: Phase) -> list[Path] | None:
    """The program and every path that it can import, present or not. None if nobody has said."""
    from_profile = config.language.program_files(program, phase, (*program.roots, *config.roots))
    if from_profile is not None:
        return [program.path, *from_profile, *expand(config.imports or (), config.project)]
    if config.imports is not None:
        return [program.path, *program.roots, *expand(config.imports, config.project)]
    return None


class Keys:
    """The cache keys of one side in one phase."""

    def __init__(self, config: Config, call: Invocation, env: Mapping[str, str]) -> None:
        language = config.language
        self._config, self._call = config, call
        self._named = [path for path in named_paths((*call.args, *call.execute)) if path != config.project]
        self._c_compilers = [Tool(name, env) for name in _c_compilers(call, env)]
        self._unchanging = digest(
            (FORMAT, _own_version(), call.phase.format, repr(call.limits), sorted(env.items())),
            (call.installation.command, call.args, call.execute),
            [str(path) for path in (config.project, call.installation.home, *config.roots)],
            (config.crash_patterns, config.usage_patterns, language.crash_patterns, language.usage_patterns),
            (language.invalid_c_patterns, sorted(language.program_signals), language.root_flag),
        )

    def key(self, program: Program) -> str | None:
        """None if what the outcome depends on is not all known."""
        if not self._call.installation.is_known:
            return None
        inputs = program_inputs(self._config, program, self._call.phase)
        if inputs is None:
            return None
        names = [str(path) for path in (*inputs, *self._named)]
        return digest(
            self._unchanging,
            self._call.installation.version(),
            [tool.identity() for tool in self._c_compilers],
            [str(root) for root in program.roots],
            names,
            list(map(content_digest, names)),
        )


def _c_compilers(call: Invocation, env: Mapping[str, str]) -> list[str]:
    if call.phase.format != "run":
        return []
    words = (*call.installation.command, *call.args)
    chosen = [word for option, word in pairwise(words) if option == "--cc"]
    chosen += [word.removeprefix("--cc=") for word in words if word.startswith("--cc=")]
    # CC is a path, which may hold spaces, or a command such as "ccache gcc -m32".
    setting = env.get("CC", "cc")
    chosen += [word for word in (setting, *setting.split()) if not word.startswith("-")]
    return list(dict.fromkeys(["cc", *chosen]))


@cache
def _own_version() -> list[str]:
    """A stored outcome holds a status, and another release of phasediff may decide that differently."""
    return [file_digest(module.__file__ or "") for module in (classify, invocation)]
