"""Whatever happens to a running campaign, it loses no finding and leaves nothing behind."""

import os
import resource
import signal

import psutil
import pytest
from campaigns import (
    TWO_BUGS,
    WRONG_OPERATOR,
    findings,
    fuzz,
    have_ended,
    log,
    programs_tried,
    running,
    set_up,
    until,
)

# Slow enough for a test to act while the campaign runs, at little cost.
SLOWLY = "sleep 0.05\n"


def causes(finished):
    return {finding["cause"] for finding in finished.report["findings"]}


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_signal_loses_nothing_and_leaves_nothing(project, number):
    hang, hanging = project.root / "hang", project.root / "hanging"
    set_up(project, f'[ -e "{hang}" ] && touch "{hanging}" && sleep 600\n{WRONG_OPERATOR}')
    with running(project, "-n", "2", "--time", "1h") as campaign:
        until(lambda: "found" in log(project))
        hang.touch()
        until(hanging.exists)
        family = psutil.Process(campaign.pid).children(recursive=True)
        os.killpg(campaign.pid, number)
        assert campaign.wait() == (-9 if number == signal.SIGKILL else 1)
    until(lambda: have_ended(family) and not any((project.root / "scratch").iterdir()))
    assert "Traceback" not in log(project)

    hang.unlink()
    before = programs_tried(project)
    resumed = fuzz(project, programs=1)
    (finding,) = resumed.report["findings"]
    assert f"found {finding['cause']}" in log(project)
    assert finding["program"].strip() == "(plus :operator add)"
    assert resumed.report["programs"] == before + 1


def test_a_dead_worker_is_replaced_and_its_programs_are_tried_again(project):
    once = project.root / "once"
    set_up(project, f'grep -q plus "$2" && mkdir "{once}" 2>/dev/null && kill -9 $PPID\n{WRONG_OPERATOR}')
    finished = fuzz(project, programs=6)
    assert "a worker ended with status -9" in finished.output
    assert (finished.report["programs"], len(causes(finished))) == (6, 1)


def test_a_full_disk_stops_the_campaign_and_loses_nothing(project):
    set_up(project, TWO_BUGS)
    recorded = causes(fuzz(project, programs=5))
    size = (project.root / "store/campaign.sqlite").stat().st_size
    project.script("generate", "echo boom; seq 4000")

    def no_room_to_grow():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    with running(project, "-n", "1", preexec_fn=no_room_to_grow) as campaign:
        assert campaign.wait() == 2
    assert "What it had recorded is safe" in log(project)
    assert causes(findings(project)) == recorded != set()


@pytest.mark.parametrize("seen_by_fingerprint", [True, False])
def test_a_compiler_that_vanishes_pauses_the_campaign(project, seen_by_fingerprint):
    set_up(project, SLOWLY + '"${0%/*}/inner" "$@" || kill -SEGV $$')
    inner = project.script("inner", 'cat "$2"')
    vanishing = project.root / "candidate" if seen_by_fingerprint else inner
    with running(project, "-n", "1", "--time", "1h") as campaign:
        until(lambda: programs_tried(project))
        vanishing.rename(project.root / "away")
        until(lambda: "paused" in log(project))
        (project.root / "away").rename(vanishing)
        until(lambda: "going on" in log(project))
        campaign.terminate()
        assert campaign.wait() == 130
    assert causes(findings(project)) == set()


def test_a_rebuild_that_ends_with_the_same_bytes_is_no_finding(project):
    # It is being written for three calls: the first, its rerun and its confirmation.
    calls = project.root / "calls"
    being_written = f'[ "$(wc -l < "{calls}")" -le 3 ] && {{ touch "$0"; exit 126; }}'
    set_up(project, f'echo >> "{calls}"; {being_written}; cat "$2"')
    finished = fuzz(project, programs=4)
    assert (finished.status, causes(finished)) == (0, set())
    assert "paused: the candidate compiler changed" in finished.output


def test_a_rebuilt_compiler_is_taken_up_and_its_own_bugs_are_found(project):
    set_up(project, SLOWLY + 'cat "$2"')
    with running(project, "-n", "1", "--time", "1h") as campaign:
        until(lambda: programs_tried(project))
        project.script("new", WRONG_OPERATOR).replace(project.root / "candidate")
        until(lambda: "found" in log(project))
        assert "in use by a running campaign" in fuzz(project).output
        assert len(causes(findings(project))) == 1
        campaign.terminate()
    assert "paused: the candidate compiler changed" in log(project)
