"""What a shard records about its run, so that `merge` can tell a whole from a mixture."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path

from phasediff.cache.digests import digest, expand, file_digest, tree_digests
from phasediff.config.settings import Config, Side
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
        **{f"{name} compiler": _compiler_digest(config.side(name), config.project) for name in SIDES},
    }


def digest_of_names(names: Iterable[str]) -> str:
    return digest(sorted(names))


def _compiler_digest(side: Side, project: Path) -> str:
    """Of contents alone. What a build produces is left out, since two builds need not be the same bytes."""
    named = [] if side.build else [side.base / word for word in side.command if "\n" not in word]
    declared = tree_digests(expand(side.sources or (), project))
    return digest([file_digest(path) for path in named], [content for _, content in declared])
