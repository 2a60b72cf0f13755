"""Why a bootstrap failed, and how that is shown."""

from __future__ import annotations

import textwrap
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

from phasediff.model import Verdict
from phasediff.text import inert

Section = tuple[str, str]  # a heading and the text below it, which may be empty


@dataclass(frozen=True)
class Stage2Fault:
    """One bug miscompiles many functions, each with its own symptom. The search follows stage 2's."""

    fault: str
    symptom: Callable[[], str]  # of the hybrid built last; empty if it does what stage 1 does


@dataclass
class BootstrapFailure(Exception):
    title: str
    sections: tuple[Section, ...] = ()
    verdict: Verdict = Verdict.DIVERGE
    fault: Stage2Fault | None = None  # if stage 2 has it and stage 1 has not

    def followed_by(self, *sections: Section) -> Self:
        return replace(self, sections=(*self.sections, *sections))

    def describe(self) -> str:
        blocks = [f"FAILED: {self.title}"]
        for heading, text in self.sections:
            blocks.append(f"{heading}:\n{textwrap.indent(text, '    ')}" if text else heading)
        return inert("\n\n".join(blocks))
