import json

from phasediff.reports.data import load_run, to_json
from phasediff.reports.html import to_html
from phasediff.reports.markdown import to_markdown
from phasediff.reports.terminal import render
from phasediff.suite.check import check
from phasediff.suite.porting.plan import porting_order
from phasediff.suite.ranking import rank_causes

# Five programs stop at Generic, but none needs that alone.
PROGRAMS = [
    *["(Let a)"] * 2,
    *["(Generic a) (Match b)"] * 2,
    *["(Generic a) (Defer b) (Match c)"] * 3,
    *["(Let a) (Match b)"] * 3,
    "(Defer a)",
]


def lacking(project, *kinds):
    """The candidate refuses a program at the first of them."""
    candidate = (
        f"kind=$(grep -oE '{'|'.join(kinds) or 'Nothing'}' \"$2\" | head -1)\n"
        '[ -z "$kind" ] || { echo "error: $kind is not ported" >&2; exit 1; }\ncat "$2"'
    )
    programs = {f"{number}.src": f"(Module {text})" for number, text in enumerate(PROGRAMS)}
    return check(project.set_up(programs, candidate=candidate, top="reruns = 0").config())


def test_each_step_turns_green_the_programs_that_it_promised(project):
    left = ["Generic", "Match", "Defer"]
    first = lacking(project, *left)
    steps = porting_order(first)
    assert [(step.feature, step.needed_by, len(step.files)) for step in steps] == [
        ("Match", 8, 3),
        ("Generic", 5, 2),
        ("Defer", 4, 4),
    ]
    for step in steps:
        left.remove(step.feature)
        fixed = lacking(project, *left).changes.fixed
        assert set(fixed) == {f"{file}::parse" for file in step.files}

    generic = next(ranked for ranked in rank_causes(first) if len(ranked.results) == 5)
    assert generic.reach == "5 programs, never alone"
    promise = "needed by 8 programs; turns up to 3 green"
    assert all(promise in report(first) for report in (render, to_markdown, to_html))
    assert json.loads(to_json(first))["porting_order"][0]["turns_green"] == 3
    assert porting_order(load_run(project.write("report.json", to_json(first)))) == steps


def order_of(project, programs, candidate, top=""):
    config = project.set_up(programs, candidate=f'{candidate}\ncat "$2"', top=f"reruns = 0\n{top}").config()
    return [(step.feature, len(step.files)) for step in porting_order(check(config))]


def test_a_kind_that_the_candidate_got_past_elsewhere_is_not_blamed(project):
    programs = {
        "a.src": "(Module (Loop :line 1 :test (True))\n(Stop :line 2))",
        "b.src": "(Module (Loop :line 1 :test (Stop))\n(Stop :line 2 :test (Stop))\n(Stop :line 3 :x (Ref)))",
        "c.src": "(Module (Stop :line 1))",
    }
    candidate = (
        "line=$(grep -nE 'True|Ref' \"$2\" | cut -d: -f1)\n"
        '[ -z "$line" ] || { echo "$2:$line: error: syntax error" >&2; exit 1; }'
    )
    assert sorted(order_of(project, programs, candidate)) == [("Ref", 1), ("True", 1)]

    # What was learnt without the lines is not kept once a dialect names them.
    programs = {name: text.replace(":line", ":at_row") for name, text in programs.items()}
    assert sorted(order_of(project, programs, candidate)) != [("Ref", 1), ("True", 1)]
    dialect = 'dialect.line_fields = ["at_row"]'
    assert sorted(order_of(project, programs, candidate, dialect)) == [("Ref", 1), ("True", 1)]


def test_messages_with_no_line_stay_apart_though_their_programs_share_a_kind(project):
    programs = {"a.src": "(Module (Call) (Match))", "b.src": "(Module (Call) (Defer))", "c.src": "(Module a)"}
    candidate = (
        'grep -q Match "$2" && { echo "error: no patterns yet" >&2; exit 1; }\n'
        'grep -q Defer "$2" && { echo "error: no clean-up yet" >&2; exit 1; }'
    )
    assert sorted(order_of(project, programs, candidate)) == [
        ("error: no clean-up yet (probably Defer)", 1),
        ("error: no patterns yet (probably Match)", 1),
    ]


def test_a_feature_is_never_called_after_a_name_in_the_programs(project):
    # The tree does not show what the candidate stumbles on, so only the name sets these programs apart.
    members = ["Vector3", "Vector3", "x", "y"]
    programs = {f"{n}.src": f"(Module (Access :line 1 :member {each}))" for n, each in enumerate(members)}
    candidate = 'grep -q Vector3 "$2" && { echo "$2:1: error: no trailing commas yet" >&2; exit 1; }'
    [(feature, promised)] = order_of(project, programs, candidate)
    assert "no trailing commas yet" in feature and "Vector3" not in feature
    assert promised == 2
