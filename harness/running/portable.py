"""Digests of a call and of a compiler that are the same in any directory. Recordings hold them."""

from collections.abc import Mapping
from pathlib import Path

from phasediff.config.corpus import sources_under
from phasediff.config.program_flags import program_flags
from phasediff.config.settings import Config, Phase, Side
from phasediff.model import Program
from phasediff.running.command import named_paths
from phasediff.running.installation import Installation
from phasediff.running.keys import program_inputs
from phasediff.system.digests import ABSENT, digest, expand
from phasediff.system.watch import content_digest


def presumed_inputs(config: Config, program: Program, phase: Phase) -> list[Path]:
    """For a call whose reads were not observed."""
    under_roots = (file for root in config.roots for file in sources_under(config, root))
    return program_inputs(config, program, phase) or [program.path, *under_roots]


def portable_key(
    config: Config, side: Side, program: Program, phase: Phase, is_observed: bool = False
) -> str:
    """Of the call as written, the program and what it is said to import. It is the same in any directory."""

    def name(path: Path) -> str:
        bases = (config.project, *config.roots)
        return next((str(path.relative_to(base)) for base in bases if path.is_relative_to(base)), path.name)

    call = side.call(phase)
    named = named_paths([str(config.project / word) for word in call.args if "{" not in word])
    declared = [program.path, *expand(config.imports or (), config.project)]
    paths = (
        *(declared if is_observed else presumed_inputs(config, program, phase)),
        *(path for path in named if path.is_file()),
    )
    files = {(name(path), found) for path in paths if (found := content_digest(path)) != ABSENT}
    # A recorded outcome holds a status, which these two decide.
    lax = [key for key in ("exit_status", "default_crash_patterns") if not getattr(phase, key)]
    flags = program_flags(config, program.path) if call.takes_flags else []
    words = (call.args, call.execute, phase.format, list(map(name, config.roots)))
    return digest(*words, sorted(files), *filter(None, (flags, call.cwd)), *lax)


def compiler_digest(config: Config, side: Side, env: Mapping[str, str]) -> str | None:
    """Of the reference's files, less its interpreter and what it builds. None if they are not here."""
    if not side.command:
        return None
    # Search paths that a machine's own environment adds are no part of the compiler.
    own_env = {name: value for name, value in env.items() if name == "PATH" or name in side.env}
    installation = Installation(config, side, side.command, own_env)
    script, named = installation.script, named_paths(installation.command)
    paths = installation.paths()
    if side.build:
        paths = [path for path in paths if path not in named]
    elif (script and not script.is_module and not (side.base / script.target).exists()) or (
        not script and not Path(installation.command[0]).is_file()
    ):
        return None
    elif script and script.target != installation.command[0]:
        paths = [path for path in paths if str(path) != installation.command[0]]
    contents = sorted({content_digest(path) for path in paths} - {ABSENT})
    words = [word for word in installation.command[1:] if "/" not in word]
    return digest(contents, words, sorted(side.env.items())) if contents else None
