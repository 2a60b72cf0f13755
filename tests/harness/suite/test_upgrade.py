from projects import ECHO

from phasediff.reports.data import load_run
from phasediff.reports.html import to_html
from phasediff.reports.markdown import to_markdown

PROGRAMS = {
    "theirs.src": "(File (Def :inline no))",
    "mine.src": "(File (Sum :op plus))",
    "both.src": "(File (Def :inline no) (Sum :op plus))",
    "ported.src": "(File (Loop :kind old))",
    "same.src": "(File (Let a))",
}


def test_the_changes_of_a_new_reference_are_listed_and_told_from_the_porters_own(project):
    reference = 'sed "s/inline no/inline yes/; s/kind old/kind new/" "$2"'
    project.set_up(PROGRAMS, reference, 'sed "s/plus/minus/; s/kind old/kind new/" "$2"')
    project.script("old version", ECHO)
    finished = project.check("--old-reference", "'./old version'")

    assert finished.status == 1
    changes = finished.report["upgrade"]["changes"]
    assert [(each["title"], len(each["files"]), each["failing"]) for each in changes] == [
        ("Def.inline differs", 2, 2),
        ("Loop.kind differs", 1, 0),
    ]
    inherited = {each["file"]: each["inherited"] for each in finished.report["results"] if each["inherited"]}
    assert inherited == {f"cases/{name}.src": [changes[0]["id"]] for name in ("both", "theirs")}
    run = load_run(project.root / "report.json")
    for report in (finished.output, to_markdown(run), to_html(run)):
        assert "cases/theirs.src: no → yes" in report
        assert "Failures: 1 from the new reference, 1 your own, 1 from both" in report
    assert "Def.inline differs (2 programs, from the new reference;" in finished.output
    assert "Sum.op differs (2 programs;" in finished.output


def test_a_missing_old_reference_is_named_before_anything_is_compared(project):
    finished = project.set_up(PROGRAMS).check("--old-reference", "./gone")
    assert (finished.status, finished.report) == (2, None)
    assert "--old-reference: the old version" in finished.output


def test_a_change_is_told_from_the_old_version_to_the_new(project):
    programs = {"a.src": "(Def :name f :pure yes)", "b.src": "(Loop :kind k)"}
    reference = 'sed "s/ :pure yes//; s/:kind k/& :label l/" "$2"'
    project.set_up(programs, reference, reference)
    project.script("old", ECHO)
    changes = project.check("--old-reference", "./old").report["upgrade"]["changes"]
    assert {each["title"] for each in changes} == {"Def.pure is gone", "Loop.label is new"}
