from self_hosting import set_up

ITEM = "phasediff.toml::bootstrap"


def collected(project, *args):
    return project.pytest("--collect-only", "-q", *args).output.count(ITEM)


def test_it_passes_once_under_xdist_and_leaves_the_users_stages_alone(project):
    run = set_up(project).pytest("-n", "2", "-rp")
    assert run.status == 0, run.output
    assert run.output.count(f"PASSED {ITEM}") == 1
    assert not (project.root / "build/stage1").exists()


def test_a_failure_is_explained_and_reaches_the_report_file(project):
    (set_up(project, ('return "+"', 'return "-"')).root / "phasediff.toml").rename(project.root / "port.cfg")
    run = project.pytest("--phasediff-config=port.cfg", "--phasediff-json", "report.json")
    assert run.status == 1
    assert "miscompiled: line_after" in run.output
    assert "reproduce: phasediff bootstrap" in run.output
    assert "the bootstrap failed" in str(run.report)


def test_it_is_selected_like_any_item(project):
    set_up(project)
    assert collected(project, ITEM) == collected(project, "-m", "bootstrap") == 1
    assert collected(project, "--phase", "translate") == collected(project, "cases") == 0
    assert collected(set_up(project, table="pytest = false")) == 0


def test_a_wrong_table_is_a_usage_error(project):
    run = set_up(project, table="tset = 1").pytest()
    assert run.status == 4
    assert "did you mean 'test'" in run.output
