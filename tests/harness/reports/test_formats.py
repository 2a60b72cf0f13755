"""JSON, JUnit, Markdown and annotations, and that hostile text stays text in each."""

import json
import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from runs import HOSTILE, diverging, hostile_run, plain, run_of

from phasediff.errors import PhasediffError
from phasediff.model import Gap, Verdict
from phasediff.reports.data import load_run, to_json
from phasediff.reports.github import annotations
from phasediff.reports.junit import to_junit
from phasediff.reports.markdown import to_markdown
from phasediff.reports.publish import write_reports
from phasediff.reports.terminal import describe, render
from phasediff.suite.run import Minimum

KNOWN = diverging("k.src", "parse", "old bug", verdict=Verdict.KNOWN)
RUN = run_of(
    diverging("a.src", "parse", "new bug"),
    replace(KNOWN, gaps=(Gap(KNOWN.causes[0].id, "old bug", "later", True),), before_ledger=Verdict.DIVERGE),
    diverging("e.src", "parse", "empty", verdict=Verdict.ERROR),
    replace(plain("a.src", "lex"), comparison="shape"),
    failures=("too few",),
    shard=(1, 2),
    minimums=(Minimum("lex", 3, 50.0),),
    digests=(("ledger", "abc"),),
)


def assert_inert(text):
    assert not re.search(r"[\x00-\x08\x0b-\x1f]|##\[|^\s*::", text, re.MULTILINE)


def test_json_has_the_documented_shape():
    data = json.loads(to_json(RUN))
    result, cause = data["results"][1], data["causes"][1]
    assert data["version"] == 1
    assert {
        "file": "a.src",
        "phase": "parse",
        "verdict": "diverge",
        "cause": cause["id"],
    }.items() <= result.items()
    assert {"kind": "changed", "line": 1, "reference": '"+"'}.items() <= result["differences"][0].items()
    assert {"phase": "parse", "title": "new bug", "files": ["a.src"]}.items() <= cause.items()
    assert data["results"][0]["cause"] is None


@pytest.mark.parametrize("run", [RUN, hostile_run()], ids=["ordinary", "hostile"])
def test_json_loads_back_into_the_same_run(run, tmp_path):
    files = {kind: tmp_path / "new folder" / kind for kind in ("json", "html", "markdown", "junit")}
    write_reports(run, **files)
    assert load_run(files["json"]) == run


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda text: text[:200], "damaged"),
        (lambda text: "[]", "damaged"),
        (lambda text: '{"version": 1, "findings": []}', "not a report"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "version 2"),
        (lambda text: json.dumps({**json.loads(text), "results": []}), "do not add up"),
    ],
)
def test_a_damaged_or_newer_report_is_refused_by_name(damage, complaint, tmp_path):
    (tmp_path / "shard.json").write_text(damage(to_json(RUN)))
    with pytest.raises(PhasediffError, match=f"shard.json.*{complaint}"):
        load_run(tmp_path / "shard.json")


def test_a_report_that_cannot_be_written_is_named(tmp_path):
    with pytest.raises(PhasediffError, match="cannot write"):
        write_reports(RUN, json=tmp_path)


def test_junit_counts_failures_errors_known_gaps_and_missed_gates():
    root = ElementTree.fromstring(to_junit(RUN))
    assert [root.get(total) for total in ("tests", "failures", "errors", "skipped")] == ["5", "2", "1", "1"]
    assert "phasediff check a.src" in root.find(".//testcase[@name='a.src::parse']/failure").text


@pytest.mark.parametrize("report", [render, to_json, to_junit, to_markdown])
def test_every_report_names_the_comparison_in_force(report):
    assert "shape" in report(RUN)


def test_markdown_lists_new_causes_then_known_gaps_with_their_reasons():
    text = to_markdown(RUN)
    assert (
        text.index("new bug") < text.index("### Known gaps") < text.index("the reference is at fault; later")
    )


def test_annotations_point_into_the_repository_at_new_causes_only(tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    text = annotations(RUN, tmp_path / "port")
    assert "\n::error file=port/a.src,line=1,title=parse%3A new bug::" in text
    assert "too few" in text
    assert "old bug" not in text


def test_hostile_text_stays_text_in_the_terminal():
    run = hostile_run()
    for text in (render(run), render(run, verbose=True), describe(run.results[0])):
        assert_inert(text)
        assert r"\x1b[31m\x00" in text


def test_hostile_text_stays_text_in_junit():
    root = ElementTree.fromstring(to_junit(hostile_run()))
    assert "</script>" in root.find(".//failure").text
    assert root.find(".//img") is None


def test_hostile_text_stays_text_in_markdown():
    text = to_markdown(hostile_run())
    page = MarkdownIt("commonmark").enable("table").render(text)
    assert_inert(text)
    ours = "h2 h3 h4 ul li strong table thead tbody tr th td code pre"
    assert set(re.findall(r"<(\w+)", page)) == set(ours.split())
    assert (page.count("<pre>"), page.count("<td>")) == (1, page.count("<th>"))


def test_hostile_text_stays_inside_its_annotation(tmp_path):
    lines = annotations(hostile_run(), tmp_path).split("\n")
    assert [line.split(" ")[0] for line in lines] == ["::error", "::error", "::warning"]
    _, properties, message = lines[1].split("::", 2)
    assert re.findall(r"(?:^error |,)(\w+)=", properties) == ["file", "line", "title"]
    assert "%250A" in message
    assert_inert("\n".join(line[2:] for line in lines))


@pytest.mark.parametrize("runner", ["check", "pytest"])
def test_a_hostile_program_and_diagnostic_stay_text_from_end_to_end(project, runner):
    project.set_up(
        {"dump.src": f'(a "{HOSTILE}")', "::error::##[x].src": HOSTILE},
        candidate='case "$2" in *dump.src) sed s/script/scrip/ "$2";; *) cat "$2" >&2; exit 1;; esac',
    )
    files = ("--json", "report.json", "--markdown", "report.md")
    if runner == "check":
        finished = project.check(*files, "--junit", "report.xml")
    else:
        finished = project.pytest(*files, "-v", "--junitxml", "report.xml")
    assert finished.status == 1
    assert list(finished.verdicts().values()) == ["diverge", "diverge"]
    assert_inert(finished.output)
    assert_inert((project.root / "report.md").read_text())
    failures = [failure.text for failure in ElementTree.parse(project.root / "report.xml").iter("failure")]
    assert len(failures) == 2
    assert all("</script>" in failure for failure in failures)
