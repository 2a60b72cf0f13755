"""An answer as the terminal shows it."""

from __future__ import annotations

import os
from textwrap import dedent

from phasediff.model import SIDES, Cause
from phasediff.suite.run import Answer, Suspect
from phasediff.text import inert, one_line

_WITH_SOURCE = 3  # suspects of each side
_LONGEST_PROGRAM = 20  # lines


def answer_text(cause: Cause, answer: Answer) -> str:
    lines = [f"[{cause.id}] {cause.phase}: {one_line(cause.title, 200)}"]
    program = answer.program.split("\n")
    if answer.program and len(program) <= _LONGEST_PROGRAM:
        lines += ["", f"{one_line(answer.example)}, cut down:", *(f"    {line}" for line in program)]
    for side in SIDES:
        suspects = [each for each in answer.suspects if each.side == side]
        lines += ["", f"In the {side}, likeliest first:"] if suspects else []
        for number, each in enumerate(suspects, 1):
            lines.append(f"{number:>2}. {_link(each)}  {one_line(each.function) or '(outside any function)'}")
            if number <= _WITH_SOURCE:
                lines += [f"    {each.why}", *_source(each)]
    return inert("\n".join([*lines, *(f"\nnote: {note}" for note in answer.notes)]))


def _link(suspect: Suspect) -> str:
    """A path that opens from the working directory."""
    relative = os.path.relpath(suspect.path)
    return f"{one_line(suspect.path if relative.startswith('../') else relative, 1000)}:{suspect.line}"


def _source(suspect: Suspect) -> list[str]:
    texts = dedent("\n".join(text for _, text, _ in suspect.source)).split("\n")
    return [
        f"    {'>' if is_marked else ' '}{number:>5} | {text}".rstrip()
        for (number, _, is_marked), text in zip(suspect.source, texts, strict=False)
    ]
