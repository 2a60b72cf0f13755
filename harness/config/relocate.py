"""The same configuration for a tree that lies somewhere else: another machine's checkout, or a worktree."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path

from phasediff.config.settings import Call, Config, Side


def relocate(config: Config, old: Path, new: Path) -> Config:
    """Whatever lay under `old` is looked for under `new`."""
    mention = re.compile(rf"(?:^|(?<=[=:\s'\"])|(?<=^-[A-Za-z])){re.escape(str(old))}(?![^/:\s'\"])")

    def text(word: str) -> str:
        return mention.sub(lambda _: str(new), word.replace("{project}", str(config.project)))

    def words(command: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(map(text, command))

    def path(place: Path) -> Path:
        return Path(text(str(place)))

    def call(given: Call) -> Call:
        return Call(
            words(given.args), given.execute and words(given.execute), given.command and words(given.command)
        )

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
