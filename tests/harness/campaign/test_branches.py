"""Campaigns on a compiler in Ruby, which is kept resident and whose branches steer them."""

import shutil
import subprocess
from pathlib import Path

import pytest
import ruby_compiler
from campaigns import fuzz

from phasediff.campaign.changes import changed_branches
from phasediff.campaign.store import open_store
from phasediff.errors import PhasediffError
from phasediff.probe.model import Place, members

pytestmark = ruby_compiler.needs_ruby
CHECKER, MAIN = "lib/tally/checker.rb", "bin/tally"


def edit(project, name, old, new):
    text = (project.root / name).read_text()
    assert old in text
    project.write(name, text.replace(old, new))


def git(project, *words):
    options = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    subprocess.run(["git", *options, *words], cwd=project.root, check=True, capture_output=True)


def commit_all(project):
    git(project, "init")
    git(project, "add", ".")
    git(project, "commit", "-m", "All")


def kept(project):
    with open_store(project.root / "store", write=True) as store:
        return store.kept()


def test_mutants_find_what_the_corpus_misses_and_are_neither_built_nor_run(project, prism):
    ruby_compiler.set_up(project)
    edit(project, f"candidate/{CHECKER}", "unknown name", "no such name")
    project.script("trap", f'touch "{project.root}/sprung"')
    traps = """
        [phases.run]
        args = "check {file}"
        format = "run"
        execute = "./trap"
        [phases.validated]
        args = "check {file}"
        format = "text"
        compare = "validator"
        validator = "./trap {dump}"
    """
    edit(project, "phasediff.toml", "[phases.lex]", f"{traps}\n[phases.lex]")
    finished = fuzz(project, "--html", "page.html", programs=50)
    assert {(each["phase"], each["source"]) for each in finished.report["findings"]} == {
        ("check", "mutation")
    }
    assert finished.report["sources"] == {"corpus": 6, "mutation": 44}
    assert not (project.root / "sprung").exists()
    assert f"Branches: from 0 to {finished.report['branches']} " in (project.root / "page.html").read_text()
    assert any(each.sample.origin == "mutation" for each in kept(project))


def test_an_old_store_gains_branches_and_since_aims_at_the_side_that_changed(project, prism):
    commit_all(ruby_compiler.set_up(project))
    shutil.copytree(Path(__file__).parent / "data/version-1", project.root / "store")
    first = fuzz(project, programs=8).report
    assert (first["programs"], len(first["findings"]), first["changed"]) == (8 + 8, 2, None)
    (numbering,) = {each.footprint.numbering for each in kept(project)}

    edit(project, f"candidate/{CHECKER}", "parts[0] > LARGEST", "LARGEST < parts[0]")
    finished = fuzz(project, "--since", "HEAD", programs=30)
    changed = finished.report["changed"]
    assert "steering by the candidate's branches" in finished.output
    assert 0 < changed["taken"] <= changed["branches"] < finished.report["branches"] / 4
    assert f"{changed['taken']} of the {changed['branches']} changed since HEAD" in finished.output
    # The kept programs were measured anew, on the other compiler.
    assert numbering not in {each.footprint.numbering for each in kept(project)}


def test_what_only_a_process_of_its_own_shows_is_found(project):
    ruby_compiler.set_up(project)
    edit(project, f"candidate/{MAIN}", "exit Tally", 'at_exit { puts "(extra)"; $stdout.flush }\nexit Tally')
    project.write("cases/a.tally", "let a=1\n")
    finished = fuzz(project, "--phase", "lex", "--no-steering", programs=3)
    assert finished.status == 1
    assert "each call now gets its own" in finished.output
    assert sum(each["hits"] for each in finished.report["findings"]) >= 2


def test_what_only_a_resident_shows_is_no_finding(project):
    ruby_compiler.set_up(project)
    edit(project, f"candidate/{MAIN}", "exit Tally", 'puts "(again)" if $before\n$before = true\nexit Tally')
    finished = fuzz(project, "--phase", "lex", "--no-steering", programs=4)
    assert (finished.status, finished.report["findings"], finished.report["caveats"]) == (0, [], [])


def test_changed_lines_are_those_edited_added_or_next_to_a_deletion(project):
    text = "".join(f"line {number}\n" for number in range(1, 31))
    files = {name: project.root / name for name in ("é [1].rb", "same.rb", "new.rb")}
    places = [Place(name, line, "") for name in files for line in range(1, 31) if line != 20]
    project.write("é [1].rb", text), project.write("same.rb", text)
    with pytest.raises(PhasediffError, match="not in a git repository"):
        changed_branches(files, places, "HEAD")
    commit_all(project)
    edited = text.replace("line 3\n", "three\n").replace("line 20\n", "twenty\n").replace("line 27\n", "")
    project.write("é [1].rb", edited.replace("\n", "\r\n").encode()), project.write("new.rb", "one")
    found = [places[branch][:2] for branch in members(changed_branches(files, places, "HEAD"))]
    assert found == [("é [1].rb", 3), ("é [1].rb", 19), ("é [1].rb", 26), ("new.rb", 1)]
    for revision in ("absent", "--output=x"):
        with pytest.raises(PhasediffError, match="has no commit"):
            changed_branches(files, places, revision)
