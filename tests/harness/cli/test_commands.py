"""check, diff, init and doctor, as a user runs them."""

import os
import shlex
import signal
import subprocess
import sys
import time

import psutil
import pytest

PROGRAM = {"a.src": '(Op :sign "+" :line 1)\n'}


def test_every_command_is_listed(project):
    finished = project.phasediff("--help")
    assert finished.status == 0
    assert "Compare two saved dumps" in finished.output


def test_the_reproduce_command_reproduces(project):
    project.set_up({"it's.src": PROGRAM["a.src"]}).script("other one", 'tr + - < "$2"')
    first = project.check("--candidate", "'../other one'", cwd=project.root / "cases")
    (result,) = first.report["results"]
    again = project.phasediff(
        *shlex.split(result["reproduce"])[1:], "--json", "report.json", cwd=project.root / "cases"
    )
    assert (first.status, again.status) == (1, 1)
    assert again.report["results"][0]["differences"] == result["differences"]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["check", "--phase", "prase"], "did you mean 'parse'?"),
        (["check", "nowhere.src"], "no such file"),
        (["check", "--candidate", "no-such-compiler"], "was not found"),
        (["check", "--config", "other.toml"], "cannot read"),
        (["chekc"], "did you mean 'check'?"),
        (["diff", "nowhere", "cases/a.src"], "cannot read nowhere"),
        (["init"], "exists"),
    ],
)
def test_what_cannot_be_compared_exits_with_2(project, arguments, complaint):
    finished = project.set_up(PROGRAM).phasediff(*arguments)
    assert finished.status == 2
    assert complaint in finished.output
    assert "Traceback" not in finished.output


@pytest.mark.parametrize(
    ("first", "second", "verdict", "status"),
    [("(a 1)", "(a 1)", "agree", 0), ("(a 1)", "(a 2)", "diverge", 1), ("", "", "error", 2)],
)
def test_diff_needs_no_configuration(project, first, second, verdict, status):
    project.write("a", first), project.write("b", second)
    finished = project.phasediff("diff", "a", "b", "--phase", "parse", "--json", "report.json")
    assert (finished.status, list(finished.verdicts().values())) == (status, [verdict])
    assert "phasediff explain" not in finished.output


def test_diff_refuses_a_dump_past_the_limit(project):
    project.set_up(PROGRAM, top="output_mb = 1").write("big", b"(a)" * 400_000)
    finished = project.phasediff("diff", "big", "cases/a.src")
    assert finished.status == 2
    assert "over the limit of 1 MB" in finished.output


def test_init_finds_the_language_and_the_programs(project):
    project.write("exämples/a.mt", ""), project.write("runtime.c", "")
    assert project.phasediff("init", "--reference", 'ruby "my mtc"', "--candidate", "./port").status == 0
    config = project.config()
    assert (config.language.name, config.corpus) == ("milktea", ("exämples/**/*.mt",))
    assert config.reference.command == ("ruby", "my mtc")


def test_init_does_not_take_a_compiler_written_in_c_for_the_corpus(project):
    project.write("tests/a.rpn", ""), project.write("src/compiler.c", "")
    assert project.phasediff("init", "--corpus", "tests/*.rpn").status == 0
    assert [phase.name for phase in project.config().phases] == ["parse"]


@pytest.mark.parametrize(
    ("candidate", "status", "remark"),
    [
        ('cat "$2"', 0, "No problems found"),
        ("echo 'usage: x' >&2; exit 2", 2, "set `args` under [candidate.phases.parse]"),
        ("echo '(a (b'", 2, "cannot be read as sexpr"),
        ("true", 2, "empty output"),
        ("echo 'error: no' >&2; exit 1", 0, "\n1 warning.\n"),
    ],
)
def test_doctor(project, candidate, status, remark):
    finished = project.set_up(PROGRAM, candidate=candidate).phasediff("doctor")
    assert finished.status == status
    assert remark in finished.output


@pytest.mark.parametrize("command", [["phasediff", "check", "-n", "2"], ["pytest", "-n", "2"]])
def test_ctrl_c_ends_every_compiler(project, command):
    pids = project.root / "pids"
    project.set_up(
        {"a.src": "", "b.src": "", "c.src": ""}, reference=f'sleep 600 & echo $! >> "{pids}"; wait'
    )
    run = psutil.Popen(
        [sys.executable, "-m", *command],
        cwd=project.root,
        start_new_session=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    while not pids.exists() or not pids.read_text().endswith("\n"):
        assert run.poll() is None
        time.sleep(0.05)
    sleepers = [psutil.Process(int(pid)) for pid in pids.read_text().split()]
    os.killpg(run.pid, signal.SIGINT)
    output, _ = run.communicate(timeout=120)
    assert run.returncode in (2, 130)
    assert b"Traceback" not in output
    _, alive = psutil.wait_procs(sleepers, timeout=60)
    assert [process for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []


@pytest.mark.parametrize(("number", "status"), [("SIGINT", 0), ("SIGTERM", 2)])
@pytest.mark.skipif(sys.platform != "linux", reason="workers are forked only on Linux")
def test_a_signal_to_a_worker_that_is_still_starting_shows_no_traceback(project, number, status):
    project.set_up({"a.src": "(a)\n", "b.src": "(b)\n"})
    program = (
        "import os, signal, phasediff.cli\n"
        f"os.register_at_fork(after_in_child=lambda: os.kill(os.getpid(), signal.{number}))\n"
        "phasediff.cli.main()"
    )
    finished = subprocess.run(
        [sys.executable, "-c", program, "check", "-n", "2"], cwd=project.root, capture_output=True, text=True
    )
    assert "Traceback" not in finished.stderr
    assert finished.returncode == status


@pytest.mark.parametrize(
    "command", ["bisect a.src --good HEAD", "coverage", "explain a", "findings", "fuzz", "grow --out grown"]
)
def test_a_command_that_cannot_start_leaves_no_earlier_report(project, command):
    report = project.set_up(PROGRAM, top="misspelt = 1").write("old.json", "of the last run")
    assert project.phasediff(*command.split(), "--json", report).status == 2
    assert not report.exists()
