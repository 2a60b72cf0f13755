"""What a run records about itself, so that `merge` can tell a whole from a mixture."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path

from phasediff.cache.digests import digest, expand, file_digest, tree_digests
from phasediff.config.settings import Config, Side
from phasediff.engine import Engine
from phasediff.ledger import Ledger
from phasediff.model import SIDES, Program

NAMES = "list of programs"


def shard_digests(config: Config, programs: Sequence[Program], ledger: Ledger | None) -> dict[str, str]:
    """What the shards of one run have in common, on whichever machine and in whichever directory they ran."""
    return {
        NAMES: digest_of_names(program.name for program in programs),
        "text of the programs": digest([file_digest(program.path) for program in programs]),
        "ledger": digest(sorted(ledger.document.entries) if ledger else []),
        "configuration": digest(config.phases, config.skips),
        "way of calling and judging the compilers": _settings_digest(config),
        **{f"{name} compiler": _compiler_digest(config.side(name), config.project) for name in SIDES},
    }


def read_by(engine: Engine) -> dict[str, str]:
    """The files that the calls so far have read. A side built from declared sources is known by those."""
    return {
        f"{name}'s {file}": content
        for name, compiler in engine.compilers.items()
        if not _is_built_from_sources(compiler.side)
        for file, content in getattr(compiler, "files_read", dict)().items()
    }


def _is_built_from_sources(side: Side) -> bool:
    """Two builds of the same sources need not be the same bytes."""
    return bool(side.build and side.sources)


def _settings_digest(config: Config) -> str:
    sides = [config.side(name) for name in SIDES]
    return digest(
        (config.language.name, config.crash_patterns, config.usage_patterns),
        [phase.expect_rejections for phase in config.phases],
        [(sorted(side.calls.items()), sorted(side.env.items()), side.build) for side in sides],
        [
            str(root.relative_to(config.project))
            for root in config.roots
            if root.is_relative_to(config.project)
        ],
        len(config.roots),
    )


def digest_of_names(names: Iterable[str]) -> str:
    return digest(sorted(names))


def _compiler_digest(side: Side, project: Path) -> str:
    """Of contents alone, so that a copy in another directory has the same one."""
    if side.recording:
        return file_digest(side.recording)
    words = () if _is_built_from_sources(side) else side.command
    named = [side.base / word for word in words if "\n" not in word]
    declared = tree_digests(expand(side.sources or (), project))
    return digest([file_digest(path) for path in named], [content for _, content in declared])
