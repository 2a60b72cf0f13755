from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from runs import PHASES, diverging, plain, run_of

from phasediff.model import Cause, Gap, Result, Status, Verdict
from phasediff.suite.check import check
from phasediff.suite.ranking import rank_causes
from phasediff.suite.run import Answer


def leaders(*results, **fields):
    return {ranked.cause.title for ranked in rank_causes(run_of(*results, **fields)) if not ranked.follows}


def at(result, **changes):
    return replace(result, differences=tuple(replace(each, **changes) for each in result.differences))


def agreeing(count, phase="parse", size=10):
    return [replace(plain(f"fine{index}", phase), size=size) for index in range(count)]


def ended(file, phase, title, said=""):
    statuses = {"reference_status": Status.OK, "candidate_status": Status.REJECTED}
    evidence = (("candidate, exit status 1", said),)
    return Result(file, phase, Verdict.DIVERGE, title, (Cause(phase, title),), evidence=evidence, **statuses)


def test_causes_that_share_programs_beyond_chance_are_one_bug_that_frees_them_all():
    both = [diverging(f"both{index}", "parse", "wide", "narrow") for index in range(3)]
    alone = [diverging(f"a{index}", "parse", "wide") for index in range(2)]
    leader, follower = rank_causes(run_of(*both, *alone, diverging("b", "parse", "narrow"), *agreeing(50)))
    assert leader.reach == "5 programs; fixing it turns up to 6 green"
    assert (follower.leader, follower.follows) == (leader.cause, ("parse",))


def test_two_bugs_that_meet_by_chance_stay_two():
    common = [diverging(f"a{index}", "parse", "common") for index in range(20)]
    assert leaders(*common, diverging("b", "parse", "common", "rare"), *agreeing(50)) == {"common", "rare"}


def test_sharing_the_one_large_program_is_no_evidence():
    large = diverging("large", "parse", "one", "other", size=5000)
    assert leaders(large, *agreeing(50)) == {"one", "other"}
    assert leaders(large, *agreeing(50, size=5000)) == {"one"}


def test_two_new_fields_are_two_things_to_write():
    fields = ("Block.inline is extra", "Method.const is extra")
    assert leaders(diverging("a", "parse", *fields), *agreeing(50)) == set(fields)


def test_differences_in_one_construct_are_one_bug_unless_the_first_is_everywhere():
    together = at(diverging("a", "parse", "first", "second"), line=3, path="Function[main].body[0].left")
    assert leaders(together) == {"first"}
    assert leaders(together, diverging("b", "parse", "first")) == {"first", "second"}


@pytest.mark.parametrize(
    ("one", "other", "count"),
    [
        ("only the candidate rejects it: unknown member _", "extra error[sema]: unknown member _", 1),
        ("candidate crashes: TypeError in Parser#call", "candidate crashes: KeyError in Parser#call", 1),
        ("columns differ", "diagnostic column differs", 1),
        ("candidate crashes: … bad identifier code", "candidate crashes: … bad identifier count", 1),
        (
            "only the candidate rejects it: unsupported: 'for'",
            "only the candidate rejects it: unsupported: 'if'",
            2,
        ),
        ("candidate crashes: TypeError in Parser#call", "candidate crashes: TypeError in Parser#block", 2),
    ],
)
def test_causes_in_separate_programs_are_one_bug_if_they_name_the_same_code(one, other, count):
    assert len(leaders(ended("a", "parse", one), ended("b", "parse", other))) == count


def test_a_wrong_error_explains_the_true_errors_whose_place_it_takes(project):
    project.set_up(
        {
            "good.src": "(Sum)",
            "one.src": "(Sum) bad colon",
            "two.src": "(Sum) bad comma",
            "own.src": "bad tab",
        },
        reference=(
            refuse := 'if grep -q bad "$2"; then echo "$2:1:1: error: $(cat "$2")" >&2; exit 1; fi; cat "$2"'
        ),
        candidate='if grep -q Sum "$2"; then echo "$2:1:1: error: no sums" >&2; exit 1; fi; '
        + refuse.replace("error:", "error: very"),
    )
    ranking = rank_causes(check(project.config()))
    assert [each.example.file.rpartition("/")[2] for each in ranking if not each.follows] == [
        "good.src",
        "own.src",
    ]


@pytest.mark.parametrize("other", ["$2:3:1: error: bad token", "$2:3:1: error[E2]: bad token", "bad token"])
def test_one_error_in_the_place_of_another_is_one_bug(project, other):
    refuse = 'grep -q bad "$2" && {{ echo "{}" >&2; exit 1; }}; cat "$2"'.format
    project.set_up({"a.src": "bad", "b.src": "(b)"}, refuse("$2:1:1: error: expected colon"), refuse(other))
    missing, extra = rank_causes(check(project.config()))
    assert (missing.cause.title, missing.turns_green) == ("missing error: expected colon", 1)
    assert extra.leader == missing.cause


def test_a_hint_that_differs_explains_no_later_failure(project):
    project.set_up(
        {"a.src": "(Sum plus)"},
        reference='if [ $1 = check ]; then echo "$2:1:1: warning: too short"; else cat "$2"; fi',
        candidate='if [ $1 = check ]; then echo "$2:1:1: warning: too long"; else sed s/plus/minus/ "$2"; fi',
        phases="".join(
            f'[phases.{name}]\nargs = "{name} {{file}}"\nformat = "{form}"\n'
            for name, form in (("check", "diagnostics"), ("lower", "sexpr"))
        ),
    )
    ranking = rank_causes(check(project.config()))
    assert {(ranked.cause.phase, ranked.follows) for ranked in ranking} == {("check", ()), ("lower", ())}


def test_a_difference_that_a_later_dump_mends_explains_only_its_own_line():
    token, mended = diverging("a", "lex", "token"), replace(plain("a", "parse"), output="digest")
    assert leaders(token, mended, at(diverging("a", "lower", "cast"), line=9)) == {"token", "cast"}
    assert leaders(token, mended, diverging("a", "lower", "cast")) == {"token"}


def test_a_difference_that_most_programs_survive_hides_no_later_bug():
    fields = [diverging(f"fine{index}", "parse", "field") for index in range(4)]
    survived = [replace(each, output="digest") for each in agreeing(3, "lower")]
    cast = at(diverging("fine3", "lower", "cast"), line=9)
    assert leaders(*fields, *survived, cast) == {"field", "cast"}
    assert leaders(fields[3], cast) == {"field"}


def test_a_refusal_inside_a_library_follows_the_same_refusal_in_the_corpus():
    title = "only the candidate rejects it: expected expression"
    own = [ended("a.src", phase, title, "a.src:3: expected expression") for phase in ("parse", "lower")]
    for file, follows in (("std/io.src", [(), ("parse",)]), ("b.src", [(), ()])):
        other = ended("b.src", "lower", title, f"{file}:7: expected expression")
        assert [ranked.follows for ranked in rank_causes(run_of(*own, other))] == follows


def test_an_answer_joins_causes_but_a_known_gap_leads_no_new_one():
    one, other = diverging("a", "parse", "one"), diverging("b", "lower", "other")
    answers = (Answer(other.causes[0].id, (), also=(one.causes[0].id,)),)
    assert leaders(one, other, answers=answers) == {"one"}
    known = replace(one, gaps=(Gap(one.causes[0].id, "one"),), verdict=Verdict.KNOWN)
    assert leaders(known, other, answers=answers) == {"one", "other"}


TITLES = st.lists(
    st.sampled_from(["x", "y", "z", "columns differ", "extra error: x"]), min_size=1, unique=True
)


@settings(max_examples=60, derandomize=True)
@given(st.dictionaries(st.tuples(st.sampled_from("abcd"), st.sampled_from(PHASES)), TITLES), st.data())
def test_every_follower_names_a_cause_that_leads_and_is_new_if_it_is(failures, data):
    results = [diverging(*item, *titles) for item, titles in failures.items()]
    results = [
        replace(each, gaps=tuple(Gap(cause.id, "") for cause in each.causes if data.draw(st.booleans())))
        for each in results
    ]
    ranking = {ranked.cause: ranked for ranked in rank_causes(run_of(*results, *agreeing(50)))}
    assert set(ranking) == {cause for each in results for cause in each.causes}
    for ranked in ranking.values():
        assert bool(ranked.follows) == bool(ranked.leader)
        if ranked.leader:
            assert not ranking[ranked.leader].follows
            assert ranking[ranked.leader].new or not ranked.new
