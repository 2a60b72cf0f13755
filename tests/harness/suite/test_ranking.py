from dataclasses import replace

from projects import PHASES
from runs import diverging, plain, run_of

from phasediff.model import Cause, Gap, Result, Verdict
from phasediff.suite.check import check
from phasediff.suite.parity import parity_by_phase
from phasediff.suite.ranking import rank_causes


def titles(run):
    return [ranked.cause.title for ranked in rank_causes(run)]


def recorded(result, *titles, verdict=None):
    gaps = tuple(Gap(Cause(result.phase, title).id, title) for title in titles)
    return replace(result, gaps=gaps, verdict=verdict or result.verdict)


def test_a_cause_ranks_by_the_programs_it_would_turn_green_not_by_those_it_touches():
    shared = [diverging(f"shared{index}", "parse", "wide", "other") for index in range(5)]
    alone = [diverging(f"alone{index}", "parse", "narrow") for index in range(2)]
    ranked = rank_causes(run_of(*shared, *alone, diverging("one", "parse", "wide")))
    assert [(cause.cause.title, len(cause.results), cause.turns_green) for cause in ranked] == [
        ("narrow", 2, 2),
        ("wide", 6, 1),
        ("other", 5, 0),
    ]
    assert ranked[2].reach == "5 programs, never alone"


def test_causes_that_always_occur_together_are_one_step():
    pair = [diverging(f"pair{index}", "parse", "one field", "another") for index in range(3)]
    first, second, last = rank_causes(run_of(*pair, diverging("rare", "parse", "rare")))
    assert first.reach == f"3 programs; fixing it with {second.cause.id} turns 3 green"
    assert last.cause.title == "rare"


def test_a_cause_that_only_follows_ranks_behind_every_leading_one():
    early = [diverging(f"a{index}", "lex", f"token {index % 2}") for index in range(6)]
    late = [diverging(f"a{index}", "lower", "knock-on") for index in range(6)]
    ranked = rank_causes(run_of(*early, *late, diverging("b", "lower", "its own")))
    assert [cause.cause.title for cause in ranked] == ["token 0", "token 1", "its own", "knock-on"]
    assert (ranked[-1].follows, ranked[-1].turns_green) == (("lex",), 0)


def test_the_example_is_the_smallest_program_in_which_the_cause_leads():
    run = run_of(
        diverging("tiny", "lex", "token"),
        diverging("tiny", "parse", "node", size=1),
        diverging("large", "parse", "node", size=900),
        diverging("small", "parse", "node", size=50),
    )
    assert rank_causes(run)[0].example.file == "small"


def test_a_new_cause_leads_even_behind_a_known_gap_and_ranks_before_known_ones():
    known = [
        recorded(diverging(f"a{index}", "lex", "old"), "old", verdict=Verdict.KNOWN) for index in range(9)
    ]
    new, *_ = ranked = rank_causes(
        run_of(*known, recorded(diverging("a0", "parse", "new", "older"), "older"))
    )
    assert [cause.cause.title for cause in ranked] == ["new", "old", "older"]
    assert (new.follows, new.turns_green) == ((), 1)


def test_a_failure_without_a_cause_is_still_listed():
    assert titles(run_of(Result("a", "lex", Verdict.ERROR, "it broke"), plain("b", "lex"))) == ["it broke"]


def test_parity_leaves_out_rejected_and_skipped_programs_and_counts_known_gaps_against():
    verdicts = [Verdict.AGREE] * 3 + [Verdict.BOTH_REJECT, Verdict.SKIPPED, Verdict.KNOWN]
    (parity,) = parity_by_phase(
        run_of(*(plain(str(n), "lex", verdict) for n, verdict in enumerate(verdicts)))
    )
    assert (parity.programs, parity.compared, parity.percent) == (6, 4, "75%")


def test_parity_is_never_rounded_up_to_everything():
    results = [plain(str(index), "lex") for index in range(4999)]
    assert parity_by_phase(run_of(*results, diverging("x", "lex", "t")))[0].percent == "99.9%"


def test_wrong_columns_in_every_program_do_not_hide_a_later_bug(project):
    project.set_up(
        {"a.src": "(Sum :column 1 :operator plus)"},
        candidate='if [ $1 = lex ]; then sed s/1/0/ "$2"; else sed "s/1/0/; s/plus/minus/" "$2"; fi',
        phases='[phases.lex]\nargs = "lex {file}"\nformat = "sexpr"\n' + PHASES,
    )
    ranking = [(ranked.cause.phase, ranked.follows) for ranked in rank_causes(check(project.config()))]
    assert ranking == [("lex", ()), ("parse", ()), ("parse", ("lex",))]


def test_a_difference_inside_an_imported_module_follows_that_modules_earlier_failure():
    importer = diverging("main.src", "lower", "statement missing")
    inside = replace(importer.differences[0], note="at <project>/lib/print.src:28")
    importer = replace(importer, differences=(inside,))
    assert rank_causes(run_of(importer, diverging("lib/print.src", "parse", "no else")))[1].follows == (
        "parse",
    )
    assert not any(
        cause.follows for cause in rank_causes(run_of(importer, diverging("other.src", "parse", "t")))
    )
