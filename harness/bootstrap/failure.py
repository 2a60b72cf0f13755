"""Why a bootstrap failed, and how that is shown."""

from __future__ import annotations

import textwrap
from dataclasses import dataclass, replace
from typing import Self

from phasediff.model import Verdict
from phasediff.text import inert

Section = tuple[str, str]  # a heading and the text below it, which may be empty


@dataclass(frozen=True)
class Failure:
    title: str
    sections: tuple[Section, ...] = ()
    verdict: Verdict = Verdict.DIVERGE

    def followed_by(self, *sections: Section) -> Self:
        return replace(self, sections=(*self.sections, *sections))

    def describe(self) -> str:
        blocks = [f"FAILED: {self.title}"]
        for heading, text in self.sections:
            blocks.append(f"{heading}:\n{textwrap.indent(text, '    ')}" if text else heading)
        return inert("\n\n".join(blocks))
