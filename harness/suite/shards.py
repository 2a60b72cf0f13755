"""What a run records about itself, so that `merge` can tell a whole from a mixture."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from phasediff.config.dialect_table import DialectTable
from phasediff.config.settings import Config
from phasediff.model import SIDES, Program
from phasediff.suite.ledger import Ledger
from phasediff.system.digests import digest, expand, file_digest, tree_digests

if TYPE_CHECKING:
    from phasediff.running.compiler import Compiler

NAMES = "list of programs"


def shard_digests(config: Config, programs: Sequence[Program], ledger: Ledger | None) -> dict[str, str]:
    """What the shards of one run have in common, on whichever machine and in whichever directory they ran."""
    entries = ledger.document.entries if ledger else {}
    roots = [root for root in config.roots if root.is_relative_to(config.project)]
    return {
        NAMES: digest_of_names(program.name for program in programs),
        "text of the programs": digest([file_digest(program.path) for program in programs]),
        "ledger": digest(sorted((*key, entry.gap.marks) for key, entry in entries.items())),
        "configuration": digest(config.phases, config.skips),
        "way of calling and judging the compilers": digest(
            (config.language.name, config.crash_patterns, config.usage_patterns),
            *([vars(config.dialect)] if config.dialect != DialectTable() else []),
            [phase.expect_rejections for phase in config.phases],
            [(sorted(s.calls.items()), sorted(s.env.items()), s.build) for s in map(config.side, SIDES)],
            (len(config.roots), [str(root.relative_to(config.project)) for root in roots]),
            *((phase.name, phase.loosenings) for phase in config.phases if phase.loosenings),
            *filter(None, [config.diagnostic_pattern]),
        ),
    }


def compiler_digests(compilers: Iterable[Compiler]) -> dict[str, str]:
    """Of each compiler as a whole, and of each file that its calls so far have read."""
    found: dict[str, str] = {}
    for compiler in compilers:
        side, files = compiler.side, compiler.files_read()
        found |= {f"{side.name}'s {file}": content for file, content in files.items()}
        # Two builds need not be the same bytes, so what is built is known by what it was made from.
        if side.build and side.sources:
            sources = tree_digests(expand(side.sources, compiler.config.project))
            found[f"{side.name} compiler"] = digest([content for _, content in sources])
        elif not (side.build and files):
            found[f"{side.name} compiler"] = compiler.fingerprint(anywhere=True)
    return found


def files_behind(config: Config, digests: Iterable[tuple[str, str]]) -> list[str]:
    """The paths of the files that `compiler_digests` names."""
    from phasediff.running.command import side_environment
    from phasediff.running.places import Places

    places = {
        str(side.name): Places(config, side, side_environment(config, side))
        for side in map(config.side, SIDES)
    }
    named = [name.partition("'s ") for name, _ in digests]
    return [places[side].path(file) for side, _, file in named if side in SIDES and file]


def digest_of_names(names: Iterable[str]) -> str:
    return digest(sorted(names))
