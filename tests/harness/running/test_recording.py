import shutil
import zipfile
from pathlib import Path

import pytest
from projects import Project

from phasediff.errors import PhasediffError
from phasediff.suite.check import check
from phasediff.suite.recorder import record

WITH_PATH = 'printf "(%s %s)" "$(cat "$2")" "$2"'
REFRESH = "phasediff record -o reference.zip"


@pytest.fixture
def recorded(project):
    project.write("modules/m", "module")
    project.set_up({"a.src": "a", "b.src": "b"}, WITH_PATH, WITH_PATH, top='imports = ["modules"]')
    record(project.config(), project.root / "reference.zip")
    return project


def replay(project):
    run = check(project.config(replay=project.root / "reference.zip"))
    return {result.file: (result.verdict, result.summary) for result in run.results}


def test_a_recording_replays_in_another_directory_without_the_reference(recorded, tmp_path):
    (recorded.root / "reference.zip").unlink()
    assert recorded.phasediff("record", "-n", "2").status == 0
    moved = Project(recorded.root.rename(tmp_path / "elsewhere"))
    (moved.root / "reference").unlink()
    assert moved.pytest("--replay", "reference.zip").status == 0
    moved.script("candidate", WITH_PATH.replace('cat "$2"', "echo a"))
    verdicts = moved.check("--replay", "reference.zip").verdicts()
    assert verdicts == {"cases/a.src::parse": "agree", "cases/b.src::parse": "diverge"}


def test_a_program_that_spells_the_old_directory_keeps_it(project, tmp_path):
    project.set_up({"a.src": f'("{project.root}/data")'})
    record(project.config(), project.root / "reference.zip")
    moved = Project(shutil.copytree(project.root, tmp_path / "elsewhere"))
    assert replay(moved)["cases/a.src"][0] == "agree"


@pytest.mark.parametrize(
    ("edited", "failing", "complaint"),
    [
        ("cases/a.src", {"cases/a.src"}, "is outdated"),
        ("cases/new.src", {"cases/new.src"}, "has no outcome"),
        ("modules/m", {"cases/a.src", "cases/b.src"}, "is outdated"),
    ],
)
def test_a_missing_or_outdated_entry_fails_and_says_how_to_refresh(recorded, edited, failing, complaint):
    recorded.write(edited, "other")
    for file, (verdict, summary) in replay(recorded).items():
        assert verdict == ("error" if file in failing else "agree")
        assert file not in failing or (complaint in summary and REFRESH in summary)
    record(recorded.config(), recorded.root / "reference.zip", [recorded.root / name for name in failing])
    assert {verdict for verdict, _ in replay(recorded).values()} == {"agree"}


def test_other_arguments_outdate_it(recorded):
    configuration = (recorded.root / "phasediff.toml").read_text()
    recorded.write("phasediff.toml", configuration.replace("{file}", "{file} --more"))
    assert {verdict for verdict, _ in replay(recorded).values()} == {"error"}


def test_a_changed_reference_outdates_it_and_cannot_be_mixed_in(recorded):
    recorded.script("reference", "echo '(new)'")
    with pytest.raises(PhasediffError, match=f"the reference compiler has changed.*{REFRESH}"):
        replay(recorded)
    with pytest.raises(PhasediffError, match="record all of it again"):
        record(recorded.config(), recorded.root / "reference.zip", phases=("parse",))


def test_a_missing_damaged_or_newer_file_is_refused_by_name(recorded):
    file = recorded.root / "reference.zip"
    file.write_bytes(file.read_bytes()[:-30])
    with pytest.raises(PhasediffError, match=r"reference\.zip is damaged"):
        replay(recorded)
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("phasediff-recording.json", '{"version": 2}')
    with pytest.raises(PhasediffError, match=r"format 2.*upgrade"):
        replay(recorded)
    file.unlink()
    with pytest.raises(PhasediffError, match=f"does not exist.*{REFRESH}"):
        replay(recorded)


def test_another_file_is_not_overwritten(recorded):
    with pytest.raises(PhasediffError, match="not a recording"):
        record(recorded.config(), recorded.root / "cases/a.src")
    assert (recorded.root / "cases/a.src").read_text() == "a"


def test_recording_again_gives_the_same_bytes(recorded):
    before = (recorded.root / "reference.zip").read_bytes()
    record(recorded.config(), recorded.root / "reference.zip", jobs=2)
    assert (recorded.root / "reference.zip").read_bytes() == before


def test_timeouts_and_flaky_outcomes_are_left_out(project):
    programs = {"fine.src": "echo '(a)'", "flaky.src": "echo $$", "hang.src": "sleep 100"}
    project.set_up(programs, '. "$2"', top="timeout = 1")
    finished = project.phasediff("record")
    assert finished.status == 1
    assert "cases/flaky.src::parse: the reference disagrees with itself" in finished.output
    assert "cases/hang.src::parse: timeout" in finished.output
    assert "holds 1 outcome " in finished.output


def test_a_header_under_the_roots_outdates_it(project, either_way):
    project.write("include/n.h", "1")
    reads = 'cat "$2" "$(dirname "$0")/include/n.h"'
    project.set_up({"a.src": "a"}, reads, "printf a1", top='roots = ["include"]')
    record(project.config(), project.root / "reference.zip")
    assert replay(project)["cases/a.src"][0] == "agree"
    project.write("include/n.h", "2")
    assert "is outdated" in replay(project)["cases/a.src"][1]


def test_whatever_the_reference_read_or_sought_outdates_it(project, observed):
    project.write("tables/words", "")
    reads = 'cat "$2" "$(dirname "$0")/tables/words"; cat "$2.extra" 2>/dev/null || true'
    project.set_up({"a.src": "a", "b.src": "b"}, reads)
    record(project.config(), project.root / "reference.zip")
    project.write("cases/a.src.extra", "more")
    assert [verdict for verdict, _ in replay(project).values()] == ["error", "agree"]
    project.write("tables/words", "other")
    with pytest.raises(PhasediffError, match=r"compiler has changed .*tables/words"):
        replay(project)
    shutil.rmtree(project.root / "tables")
    assert replay(project)["cases/b.src"][0] == "agree"


def test_a_recording_of_the_first_release_replays_whole(project):
    project.set_up({"a.src": "(a)", "é b.src": "(b)"}, top='imports = ["modules"]')
    project.write("modules/m", "module")
    shutil.copy(Path(__file__).with_name("recording-v1.zip"), project.root / "reference.zip")
    assert [verdict for verdict, _ in replay(project).values()] == ["agree", "agree"]
    project.write("cases/a.src", "(other)")
    assert [verdict for verdict, _ in replay(project).values()] == ["error", "agree"]
