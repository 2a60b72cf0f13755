"""What a run records about itself, so that `merge` can tell a whole from a mixture."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path

from phasediff.compare.engine import Engine
from phasediff.config.settings import Config, Side
from phasediff.model import SIDES, Program
from phasediff.suite.ledger import Ledger
from phasediff.system.digests import digest, expand, file_digest, tree_digests

NAMES = "list of programs"


def shard_digests(config: Config, programs: Sequence[Program], ledger: Ledger | None) -> dict[str, str]:
    """What the shards of one run have in common, on whichever machine and in whichever directory they ran."""
    entries = ledger.document.entries if ledger else {}
    return {
        NAMES: digest_of_names(program.name for program in programs),
        "text of the programs": digest([file_digest(program.path) for program in programs]),
        "ledger": digest(sorted((*key, entry.gap.marks) for key, entry in entries.items())),
        "configuration": digest(config.phases, config.skips),
        "way of calling and judging the compilers": _settings_digest(config),
        **{f"{name} compiler": _compiler_digest(config.side(name), config.project) for name in SIDES},
    }


def read_by(engine: Engine) -> dict[str, str]:
    """What the compilers that made the calls so far consist of, each file or whole with its digest."""
    found: dict[str, str] = {}
    for name, compiler in engine.compilers.items():
        files: dict[str, str] = compiler.files_read()
        found |= {f"{name}'s {file}": content for file, content in files.items()}
        # Two builds need not be the same bytes, so what is built is known by what it was made from.
        if not (compiler.side.build and (compiler.side.sources or files)):
            found[f"build of the {name}"] = compiler.fingerprint(anywhere=True)
    return found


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
    """Of contents alone. What a build produces is left out, since two builds need not be the same bytes."""
    named = [] if side.build else [side.base / word for word in side.command if "\n" not in word]
    declared = tree_digests(expand(side.sources or (), project))
    return digest([file_digest(path) for path in named], [content for _, content in declared])
