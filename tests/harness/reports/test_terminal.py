import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from runs import PHASES, diverging, plain, run_of

from phasediff.model import Gap, Verdict
from phasediff.reports.detail import cut_around_difference
from phasediff.reports.terminal import MOST_LINES, describe, render


def test_the_whole_report_of_a_small_run():
    run = run_of(
        diverging("a.src", "parse", "BinaryOp.operator differs", size=5, repeats=2),
        diverging("a.src", "lower", "Add becomes Subtract"),
        diverging("b.src", "parse", "BinaryOp.operator differs"),
        replace(plain("b.src", "lower"), normalised=("install path",), comparison="exact"),
        plain("c.src", "parse", Verdict.BOTH_REJECT),
        plain("c.src", "lower", Verdict.SKIPPED),
    )
    assert render(run).split("\n") == SMALL_REPORT.strip().split("\n")


SMALL_REPORT = """
reference: old
candidate: new

1. [b73162] parse: BinaryOp.operator differs (2 programs; fixing it turns up to 2 green)
   a.src:1: changed at Function[main].body[0].operator
             1 | return a + b
     reference: "+"
     candidate: "-"
   a.src:2: changed at Function[main].body[1].operator
             2 | return a + b
     reference: "+"
     candidate: "-"
   also b.src:1: Function[main].body[0].operator: "+" → "-"
   reproduce: phasediff check a.src --phase parse
   explain: phasediff explain b73162

Probably fixed along with another cause:
   2. [9d5666] lower: Add becomes Subtract (1 program, follows b73162) a.src:1

phase  programs  agree  both-reject  diverge  known  skipped  parity  comparison
parse         3      0            1        2      0        0      0%  exact
lower         3      1            0        1      0        1     50%  exact
normalised: install path (lower 1)
3 of 5 comparisons failed, from 2 causes
"""


def test_one_bug_in_400_programs_is_shown_once_on_the_smallest():
    results = [diverging(f"p{index}.src", "parse", "the bug", size=1000 - index) for index in range(400)]
    report = render(run_of(*results))
    assert report.count("the bug") == report.count("reproduce:") == 1
    assert "phasediff check p399.src --phase parse" in report
    assert "400 programs; fixing it turns 400 green" in report


@settings(max_examples=60)
@given(st.lists(st.sampled_from([0, 1, 2, 7, 12, 40]), min_size=5, max_size=5), st.integers(1, 6))
def test_the_report_is_bounded_whatever_fails(counts, repeats):
    leading, following, known, fixed, notices = counts
    evidence = (("reference", "line\n" * 50), ("candidate", "line\n" * 50))
    results = [plain("fine", phase) for phase in PHASES]
    for index in range(leading):
        result = diverging(f"a{index}", "lex", f"lead {index}", repeats=repeats)
        results.append(replace(result, evidence=evidence, differences=result.differences[: index % 3]))
    results += [diverging("a0", "parse", *(f"follow {n}" for n in range(following)))] if following else []
    for index in range(known):
        result = diverging(f"k{index}", "lower", f"known {index}", verdict=Verdict.KNOWN)
        results.append(replace(result, gaps=(Gap(result.causes[0].id, "", "why"),)))
    results += [replace(plain(f"f{n}", "lex", Verdict.FIXED), normalised=(f"r{n}",)) for n in range(fixed)]
    run = run_of(*results, warnings=("careful",) * notices, failures=("too few",) * notices)
    report = render(run)
    assert len(report.split("\n")) <= MOST_LINES
    assert not leading or "reproduce: phasediff check a0 --phase lex" in report
    assert render(run, verbose=True).count("reproduce:") == leading + following + known


def test_causes_that_do_not_fit_in_full_are_still_named():
    report = render(run_of(*(diverging(f"p{index}", "parse", f"bug <{index}>") for index in range(25))))
    assert all(f"bug <{index}>" in report for index in range(25))


def test_the_best_cause_of_a_phase_is_in_full_even_when_it_ranks_last():
    many = [diverging(f"p{index}{copy}", "lex", f"bug {index}") for index in range(20) for copy in "ab"]
    assert "phasediff check late --phase lower" in render(run_of(*many, diverging("late", "lower", "rare")))


def test_a_known_gap_takes_a_line_unless_its_program_is_run_alone():
    result = diverging("a", "lex", "old bug", verdict=Verdict.KNOWN)
    known = replace(result, gaps=(Gap(result.causes[0].id, "old bug"),), before_ledger=Verdict.DIVERGE)
    among_others = render(run_of(known, plain("b", "lex")))
    assert "old bug" in among_others
    assert "return a + b" not in among_others
    assert "return a + b" in render(run_of(known))


def test_colour_adds_only_colour():
    run = run_of(diverging("a", "lex", "bug"))
    coloured = render(run, colour=True)
    assert coloured != render(run) == re.sub(r"\x1b\[[\d;]*m", "", coloured)


def test_one_result_is_bounded_and_ends_with_its_command():
    lines = describe(diverging("a.src", "lex", *(f"bug {index}" for index in range(500)))).split("\n")
    assert len(lines) < 60
    assert "… 490 more differences" in lines
    assert lines[-1] == "reproduce: phasediff check a.src --phase lex"


@pytest.mark.parametrize("before", [0, 30, 99, 5000])
def test_long_values_are_cut_around_the_first_character_that_differs(before):
    reference, candidate = cut_around_difference(*("\n" * before + mark + "y" * 900 for mark in "AB"))
    assert len(reference) == len(candidate) == 100
    assert reference.index("A") == candidate.index("B")
