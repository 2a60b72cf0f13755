"""Results and runs made up for tests of the reports and the ledger."""

from phasediff.model import Cause, Difference, Result, Verdict
from phasediff.suite.run import Run

PHASES = ("lex", "parse", "lower")
HOSTILE = '</script><img src=x onerror="window.hit=1"> ]]> ##[error] \x1b[31m\x00 ``` | %0A\r\n::error::boom'


def diverging(file, phase, *titles, size=10, verdict=Verdict.DIVERGE, repeats=1):
    differences = tuple(
        Difference(
            "changed",
            f"Function[main].body[{index}].operator",
            '"+"',
            '"-"',
            title,
            line=index + 1,
            source_line="return a + b",
            view=(("(BinaryOp", "(BinaryOp"), ('  :operator "+"', '  :operator "-"'), ("  …", "  …")),
        )
        for index, title in enumerate(titles * repeats)
    )
    return Result(
        file,
        phase,
        verdict,
        summary=titles[0],
        causes=tuple(Cause(phase, title) for title in titles),
        differences=differences,
        difference_count=len(differences),
        reproduce=f"phasediff check {file} --phase {phase}",
        size=size,
    )


def plain(file, phase, verdict=Verdict.AGREE):
    return Result(file, phase, verdict)


def run_of(*results, **fields):
    phases = tuple(phase for phase in PHASES if any(result.phase == phase for result in results))
    ordered = sorted(results, key=lambda result: (result.file, phases.index(result.phase)))
    return Run(phases, tuple(ordered), **{"reference": "old", "candidate": "new", **fields})


def hostile_run():
    """Every string that can come from a program, a compiler or a file's name is HOSTILE."""
    difference = Difference(
        "changed", *[HOSTILE] * 2, HOSTILE + "!", HOSTILE, 1, HOSTILE, HOSTILE, ((HOSTILE, ""),)
    )
    result = Result(
        f"::error::{HOSTILE}\udcff",
        "lex",
        Verdict.DIVERGE,
        summary=HOSTILE,
        causes=(Cause("lex", HOSTILE),),
        differences=(difference,),
        evidence=((f"::error::{HOSTILE}", HOSTILE),),
        comparison=HOSTILE,
        normalised=(HOSTILE,),
        reproduce=HOSTILE,
    )
    return run_of(result, reference=HOSTILE, candidate=HOSTILE, warnings=(HOSTILE,), failures=(HOSTILE,))
