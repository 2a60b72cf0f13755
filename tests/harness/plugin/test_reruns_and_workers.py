"""`--lf`, `--sw` and xdist never lose a failure."""

from xml.etree import ElementTree

from projects import PHASES, Project

PROGRAMS = {"a.src": "(a)", "b.src": "(b)"}
JSON = "--json=report.json"
OWN_TEST = "import os\ndef test_own(): assert 'MENDED' in os.environ"


def test_last_failed_reruns_a_failure_outside_the_root_and_a_phase_that_missed_its_gate(project):
    lex = '[phases.lex]\nargs = "lex {file}"\nmin_programs = 3'
    project.set_up(
        {}, candidate='case "$*" in parse*a.src) echo "(x)";; *) cat "$2";; esac', phases=PHASES + lex
    )
    configuration = project.root / "phasediff.toml"
    configuration.write_text(configuration.read_text().replace("cases/", "../far/"))
    for name, text in PROGRAMS.items():
        project.write(f"../far/{name}", text)
    project.write("test_own.py", OWN_TEST)
    project.pytest()
    again = project.pytest("--lf", JSON, "--junitxml=junit.xml", env={"MENDED": "1"})
    assert (again.status, again.verdicts()) == (
        1,
        {"../far/a.src::parse": "diverge", "../far/a.src::lex": "agree", "../far/b.src::lex": "agree"},
    )
    gates = ElementTree.parse(project.root / "junit.xml").find(".//testcase[@name='gates']/failure")
    assert "min_programs is 3" in gates.text


def test_last_failed_on_workers_and_a_failed_build_leave_no_false_pass_or_stale_report(project):
    project.set_up(PROGRAMS, candidate='tr a x < "$2"', phases='build = "./make"\n' + PHASES)
    project.script("make", "true")
    assert project.pytest("--markdown=report.md").status == 1
    again = project.pytest("--lf", "-n2", JSON)
    assert (again.status, again.verdicts()) == (1, {"cases/a.src::parse": "diverge"})

    project.script("candidate", 'cat "$2"')
    project.script("make", "echo no rule; exit 1")
    broken = project.pytest("--lf", JSON, "--markdown=report.md")
    assert (broken.status, broken.verdicts()) == (1, {"cases/a.src::parse": "error"})
    summary = (project.root / "report.md").read_text()
    assert "build failed" in summary and "passed" not in summary
    assert project.phasediff("check", "--markdown=report.md").status == 2
    assert not (project.root / "report.md").exists()


def test_stepwise_skips_only_what_passed(project):
    project.set_up(PROGRAMS | {"c.src": "(c)"}, candidate='tr bc xx < "$2"')
    project.pytest("--sw", "--sw-skip")
    assert project.pytest("--sw", JSON).verdicts() == {"cases/c.src::parse": "diverge"}
    project.script("candidate", 'tr b x < "$2"')
    assert project.pytest("--sw", JSON).verdicts() == {
        "cases/b.src::parse": "diverge",
        "cases/c.src::parse": "agree",
    }


def test_a_failure_on_one_of_two_workers_with_different_paths_stands(project, tmp_path):
    project.set_up(PROGRAMS)
    Project(tmp_path / "copy").set_up(PROGRAMS, candidate='tr a x < "$2"')
    workers = [f"--tx=popen//chdir={tmp_path / name}" for name in ("copy", "sent")]
    finished = project.pytest("--dist=each", workers[0], "--tx=popen", JSON)
    assert finished.verdicts() == {"cases/a.src::parse": "diverge", "cases/b.src::parse": "agree"}
    assert finished.output.count("FAILED cases/a.src::parse - diverge") == 1

    project.script("candidate", 'tr a x < "$2"')
    sent = project.pytest(
        "-v", workers[1], "--rsyncdir=.", "--rsyncignore=*.py", JSON, env={"PYTEST_ADDOPTS": "--dist load"}
    )
    assert sent.verdicts() == finished.verdicts()
    assert "reproduce: phasediff check cases/a.src --phase parse\n" in sent.output
    assert "via LoadScheduling" in sent.output

    lost = project.pytest("-d", f"--tx=popen//chdir={tmp_path / 'empty'}")
    assert lost.status != 0 and "start the worker in a checkout" in lost.output
