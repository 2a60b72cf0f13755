"""The same configuration for a tree that lies somewhere else: another machine's checkout, or a worktree."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from phasediff.config.settings import Call, Config, Side

# A path within a word such as -I../lib or PATH=a/bin:b/bin, and within a shell's command.
_IN_WORD = re.compile(r"(?P<before>^(?:-[A-Za-z]|[\w-]+=|@)?|:)(?P<path>[^:]+)")
_IN_COMMAND = re.compile(r"(?P<before>(?:^|[=:\s'\"])(?:-[A-Za-z])?)(?P<path>[^=:\s'\";]+)")


def moved_text(text: str, old: Path, new: Path) -> str:
    mention = rf"(?:^|(?<=[=:\s'\"])|(?<=^-[A-Za-z])){re.escape(str(old))}(?![^/:\s'\"])"
    return re.sub(mention, lambda _: str(new), text)


def way_into(tree: Path, path: Path) -> Path | None:
    """The path as one under `tree`, if it leads there. Links inside the tree are left as they are."""
    for start in (*reversed(path.parents), path):
        entry = Path(os.path.realpath(start))
        rest = Path(os.path.normpath(entry / path.relative_to(start)))
        if entry.is_relative_to(tree) and rest.is_relative_to(tree):
            return rest
    return None


def respell(word: str, base: Path, tree: Path) -> str:
    """Write out each path that enters `tree` from outside: through `..`, `~` or a link."""

    def spell(found: re.Match[str]) -> str:
        path = Path(os.path.expanduser(found["path"]))  # noqa: PTH111 (never raises)
        enters = "/" in found["path"] and (path.is_absolute() or not way_into(tree, base))
        return found["before"] + str((enters and way_into(tree, base / path)) or found["path"])

    return _IN_COMMAND.sub(spell, _IN_WORD.sub(spell, word))


def relocate(config: Config, old: Path, new: Path) -> Config:
    """Whatever lay under `old` is looked for under `new`."""
    return rewrite(config, lambda word: moved_text(word, old, new))


def rewrite(config: Config, change: Callable[[str], str]) -> Config:
    """Change every word and path that may say where a compiler or its files are."""

    def text(word: str) -> str:
        return change(word.replace("{project}", str(config.project)))

    def words(command: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(map(text, command))

    def path(place: Path) -> Path:
        return Path(text(str(place)))

    def call(given: Call) -> Call:
        execute, command = given.execute and words(given.execute), given.command and words(given.command)
        return Call(words(given.args), execute, command, text(given.cwd))

    def side(given: Side) -> Side:
        return replace(
            given,
            command=words(given.command),
            base=path(given.base),
            calls={phase: call(each) for phase, each in given.calls.items()},
            sources=given.sources and words(given.sources),
            build=given.build and words(given.build),
            home=given.home and path(given.home),
            env={name: text(value) for name, value in given.env.items()},
        )

    return replace(
        config,
        project=path(config.project),
        file=config.file and path(config.file),
        reference=config.reference and side(config.reference),
        candidate=config.candidate and side(config.candidate),
        phases=tuple(replace(phase, call=call(phase.call)) for phase in config.phases),
        roots=tuple(map(path, config.roots)),
    )
