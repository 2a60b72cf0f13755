"""How to call a C compiler. Two unrelated ones share no dump, so this compares only what C itself defines."""

from __future__ import annotations

import signal

from phasediff.config.language import Language
from phasediff.config.settings import Call, Phase, Rule
from phasediff_oracles.c.witnesses import LINT, WITNESSES

# A preprocessor may space its output as it likes. Space is dropped only beside punctuation that joins
# no other token, so that `+ +` and `++` stay different.
_LAYOUT = (
    Rule("layout of preprocessed text", r"\s+", " "),
    Rule("layout of preprocessed text", r" ?([(),\[\]]) ?", r"\1"),
    Rule("layout of preprocessed text", r" ?([;{}]) ?", r"\1\n"),
)


class C(Language):
    name = "c"
    suffix = ".c"
    # Each compiler words its errors in its own way, so any two rejections are the same.
    phases = (
        Phase("preprocess", Call(("-E", "-P", "{roots}", "{file}")), "c", normalise=_LAYOUT, messages=False),
        Phase(
            "compile",
            # The object file is left in the scratch directory: naming it {out} would compare it.
            Call(("-w", "-c", "{roots}", "{file}", "-o", "program.o")),
            "diagnostics",
            allow_empty=True,
            messages=False,
        ),
        Phase(
            "run", Call(("-w", "{roots}", "{file}", "-o", "{out}", "-lm"), ("{out}",)), "run", messages=False
        ),
    )

    crash_patterns = (
        *Language.crash_patterns,
        r"^[^:\n]+:\d+:\d+: internal compiler error: ",
        r"^PLEASE submit a bug report ",
        r"^\S+: (fatal error: \w+ signal terminated program|error: unable to execute command:) ",
    )
    program_signals = frozenset({signal.SIGABRT})
    witnesses = WITNESSES
    lint = LINT


PROFILE = C()
