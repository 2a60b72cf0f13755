"""The pages of a run and of a campaign, in headless Chromium. They are in one file to share one browser."""

import shlex
import shutil
import sys
from dataclasses import replace

import campaigns
import pytest
from playwright.sync_api import sync_playwright
from projects import PHASES, Project
from runs import diverging, hostile_run, plain, run_of

from phasediff.campaign import page as campaign_page
from phasediff.campaign.finding import Evidence
from phasediff.campaign.store import open_store
from phasediff.campaign.triage import Triage
from phasediff.config.sample import Sample
from phasediff.model import Gap
from phasediff.reports import html
from phasediff.suite.run import Answer, Measure, Run, Suspect
from phasediff.trial.bench import Bench

RUN = run_of(
    *(plain(f"p{index:03}.src", "lex") for index in range(250)),
    *(diverging(f"p{index:03}.src", "parse", "operator differs", size=300 - index) for index in range(120)),
    *(diverging(f"p{index:03}.src", "parse", f"rare bug {index}") for index in range(120, 150)),
    *(plain(f"p{index:03}.src", "parse") for index in range(150, 250)),
)

PADDING = "x" * 3000
STATEMENTS = " ".join(f"(Let :name v{index} :value (Number :value {index}))" for index in range(9))
ADD, SUBTRACT = (f'(Binary :operator "{symbol}" :left 1 :right 2)' for symbol in "+-")
COUNT = [f"count {number}\n" for number in range(1, 13)]
# What the reference and the candidate print for each program.
OUTPUTS = {
    "long": (f'(Text :value "{PADDING} left {PADDING}")', f'(Text :value "{PADDING} right {PADDING}")'),
    "grouped": (f"(Neg :of {ADD})", '(Binary :operator "+" :left (Neg :of 1) :right 2)'),
    "many": (
        f"(Module :body ({STATEMENTS} (Call :name f) {' '.join([ADD] * 4)}))",
        f"(Module :body ({STATEMENTS} (Call :name g) {' '.join([SUBTRACT] * 4)}))",
    ),
    "refused": ("(Module)", "(Module :body (half-way"),
    "runs": ("".join(COUNT), "".join([*COUNT[:7], "count 80\n", COUNT[8], "lost\n", *COUNT[10:]])),
}
REFUSING = 'cat "$2.new"; case "$2" in *refused.src) echo "$2:1: error: no loops yet" >&2; exit 1;; esac'
RUNNING = """
[phases.run]
args = "run {file}"
format = "run"
[[skip]]
files = ["cases/grouped.src", "cases/long.src", "cases/many.src", "cases/refused.src"]
phases = ["run"]
[[skip]]
files = ["cases/runs.src"]
phases = ["parse"]
"""
# Wide and long, and with characters that a page shows as escapes.
PROGRAM = "".join(["(module\r\n", f"(text {PADDING})\n", "(é)\n" * 450, "(plus :operator add))"]).encode()


@pytest.fixture(scope="module")
def tab():
    """Offline. Playwright's event loop must end with this module, or it would break other tests' asyncio."""
    chromium = (
        shutil.which("chromium") or shutil.which("chromium-browser") or pytest.skip("no chromium on PATH")
    )
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium)
        page = browser.new_page(offline=True, permissions=["clipboard-read", "clipboard-write"])
        problems = []
        page.on("pageerror", lambda error: problems.append(error.message))
        page.on("console", lambda message: problems.append(message.text))
        page.on("request", lambda request: request.is_navigation_request() or problems.append(request.url))
        yield page, problems


@pytest.fixture
def show(tab, tmp_path):
    """Opens a run's report, or a page's text. It must load nothing else and raise no error."""
    page, problems = tab
    problems.clear()

    def open_page(shown, address="", width=1280):
        file = tmp_path / f"{len(list(tmp_path.iterdir()))}.html"
        file.write_text(html.to_html(shown) if isinstance(shown, Run) else shown, encoding="utf-8")
        page.set_viewport_size({"width": width, "height": 720})
        page.goto(file.as_uri() + address)
        return page

    yield open_page
    assert problems == []


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    """The page of a real run, whose candidate is named by a flag."""
    project = Project(tmp_path_factory.mktemp("checked"))
    programs = {
        f"{name}.src{end}": pair[side]
        for name, pair in OUTPUTS.items()
        for side, end in enumerate(("", ".new"))
    }
    project.set_up(programs, candidate=REFUSING, phases=PHASES + RUNNING)
    finished = project.check("--html", "page.html", "--candidate", "env PYTHON={python} ./candidate")
    assert finished.status == 1, finished.output
    return (project.root / "page.html").read_text()


@pytest.fixture(scope="module")
def campaign(tmp_path_factory):
    """A project, and the page of its store: an hour and 5,000 programs, with two findings not yet reduced."""
    project = campaigns.set_up(Project(tmp_path_factory.mktemp("campaign")), campaigns.TWO_BUGS)
    with open_store(project.root / "store", create=True) as store, Bench(project.config()) as bench:
        for text in (b"(boom)\n", PROGRAM):
            sample = Sample({"found.src": text}, "found.src", "command")
            evidence = [Evidence.of(sample, failure, {}) for failure in bench.attempt(sample).failures]
            Triage(store, frozenset(), frozenset()).record(evidence, is_confirmed=True)
            store.totals.seconds += 1800
            store.totals.programs += 2500
            store.mark_time()
        store.commit()
        return project, campaign_page.to_html(store)


def listed(page):
    return page.locator("#matrix tbody th").all_inner_texts()


def test_the_first_cause_is_open_on_its_smallest_example_with_trees_beside_the_source_line(show):
    page = show(RUN)
    example = page.locator(".cause[open]")
    assert "p119.src" in example.inner_text()
    assert "return a + b" in example.inner_text()
    assert example.locator("mark").all_inner_texts() == ["+", "-"]
    assert page.locator("#parity .bar").count() == 2
    assert page.locator(".cause:visible").count() == 20
    page.click("#all-causes")
    assert page.locator(".cause:visible").count() == 31


def test_the_matrix_filters_and_pages(show):
    page = show(RUN)
    page.click("#next")
    assert (len(listed(page)), listed(page)[0]) == (100, "p100.src")
    page.select_option("#verdict", "failing")
    assert page.inner_text("#shown") == "1 to 100 of 150 programs"
    page.fill("#name", "P14")
    assert listed(page) == [f"p14{digit}.src" for digit in range(10)]
    page.select_option("#phase", "lex")
    assert listed(page) == []
    page.get_by_role("button", name="List its programs").click()
    assert page.inner_text("#shown") == "1 to 100 of 120 programs"
    page.get_by_role("button", name="100 agree").click()
    assert listed(page)[0] == "p150.src"


def test_a_result_is_reached_and_left_by_keyboard_alone(show):
    page = show(RUN)
    page.keyboard.press("/")
    page.keyboard.type("src")
    for key in ["Tab"] * 6 + ["End", "Home", *["PageDown"] * 6, "ArrowDown", "ArrowRight", "Enter"]:
        page.keyboard.press(key)
    assert page.inner_text("#result-name") == "p121.src::parse"
    assert "rare bug 121" in page.inner_text("#result-body")
    for key in ("Escape", "ArrowLeft", "Enter"):
        page.keyboard.press(key)
    assert page.inner_text("#result-name") == "p121.src::lex"


def test_it_follows_the_system_into_dark_mode_and_can_be_switched(show):
    page = show(run_of(plain("a.src", "lex")))

    def is_dark():
        return page.evaluate("parseInt(getComputedStyle(document.body).backgroundColor.slice(4))") < 64

    assert not is_dark()
    page.emulate_media(color_scheme="dark")
    assert is_dark()
    page.click("#theme")
    assert not is_dark()


def test_hostile_text_stays_text(show):
    page = show(hostile_run())
    page.click("#matrix button")
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)
    for part in ("#result-name", "#result-body", ".cause summary", ".cause .difference", ".facts", "#parity"):
        assert r'</script><img src=x onerror="window.hit=1"> ]]> ##[error] \x1b[31m\x00' in page.inner_text(
            part
        )


def test_past_its_budget_a_result_is_abridged_and_says_so_but_an_example_never_is(show, monkeypatch):
    monkeypatch.setattr(html, "DETAIL_BUDGET", 0)
    page = show(RUN)
    assert "(BinaryOp" in page.inner_text(".cause[open]")
    page.click("#matrix .diverge")
    assert "Abridged" in page.inner_text("#result-body")
    assert page.locator("#result-body mark").all_inner_texts() == ["+", "-"]


def texts(page, selector):
    return page.locator(selector).all_inner_texts()


def copied(page, button):
    button.click()
    page.wait_for_selector(".copy:text-is('Copied')")
    return page.evaluate("navigator.clipboard.readText()")


def test_a_long_line_is_cut_around_its_difference_and_only_that_is_marked(show, checked):
    page = show(checked, "#result=cases/long.src::parse")
    assert texts(page, "dialog mark") == ["left", "right"]
    assert max(map(len, texts(page, "dialog td"))) < 200


@pytest.mark.parametrize(("exceeded", "label"), [(False, "known"), (True, "worse")])
def test_a_gap_that_has_grown_is_not_called_known(show, exceeded, label):
    result = diverging("a.src", "parse", "operator differs")
    gaps = (Gap(result.causes[0].id, "operator differs", exceeded=exceeded),)
    page = show(run_of(replace(result, gaps=gaps)), "#result=a.src::parse")
    assert texts(page, "dialog li .badge") == [label]


def test_every_difference_has_its_trees_and_a_way_to_the_next(show, checked):
    page = show(checked, "#result=cases/many.src::parse")
    page.click("#next-difference")
    for key in "nnnnp":
        page.keyboard.press(key)
    page.reload()
    assert page.inner_text("#position") == "difference 4 of 5"
    assert "[12] Binary" in page.inner_text(".current")
    assert 0 < page.locator(".current").bounding_box()["y"] < 500
    assert texts(page, "dialog mark") == ["f", "g", *"+-" * 4]
    page.keyboard.press("]")
    assert page.inner_text("#result-name") == "cases/refused.src::parse"


def test_a_folded_row_opens_and_closes(show, checked):
    page = show(checked, "#result=cases/many.src::parse")
    for is_open in (True, False):
        page.locator(".current .fold", has_text="9 items").first.click()
        assert ("(Let :name v8" in page.inner_text(".current")) is is_open


def test_filters_and_the_open_result_survive_reload_and_back(show):
    def state():
        opened = page.is_visible("dialog") and page.inner_text("#result-name")
        return page.input_value("#verdict"), page.inner_text("#shown"), opened

    page = show(RUN)
    page.select_option("#verdict", "failing")
    page.click("#next")
    page.click("#matrix .diverge")
    page.reload()
    assert state() == ("failing", "101 to 150 of 150 programs", "p100.src::parse")
    page.go_back()
    assert state() == ("failing", "101 to 150 of 150 programs", False)
    page.goto("about:blank")
    page.go_back()
    assert state() == ("failing", "101 to 150 of 150 programs", False)
    page.go_back()
    page.go_back()
    assert state() == ("", "1 to 100 of 250 programs", False)


def test_a_cause_opens_at_its_own_difference(show, checked):
    page = show(checked)
    for title, marks in (("Binary.operator", ["+", "-"]), ("Call.name", ["f", "g"])):
        cause = page.locator(".cause", has=page.locator("summary", has_text=title))
        cause.locator("summary").click()
        assert cause.locator("mark").all_inner_texts()[:2] == marks
        cause.get_by_text("Open it").click()
        assert texts(page, ".current mark") == marks
        page.keyboard.press("Escape")


def test_a_refusal_shows_all_that_the_candidate_wrote(show, checked):
    *_, complaint, output = texts(show(checked, "#result=cases/refused.src::parse"), "dialog pre")
    assert complaint.endswith(":1: error: no loops yet")
    assert output == "(Module :body (half-way"


def test_what_a_program_printed_is_shown_in_order_and_once(show, checked):
    page = show(checked, "#result=cases/runs.src::run")
    assert texts(page, "dialog td:first-child") == [line.strip() for line in COUNT[5:]]


def test_commands_are_copied_ready_to_run_and_the_button_says_so(show, checked):
    page = show(checked)
    for name, command in (("check", ".example"), ("explain", ".explain")):
        page.reload()
        words = shlex.split(copied(page, page.locator(f".cause[open] {command} .copy")))
        assert words[:2] == ["phasediff", name]
        assert shlex.split(words[-1]) == ["env", f"PYTHON={sys.executable}", "./candidate"]
    assert "{python}" not in checked


def test_reach_stands_beside_parity_and_an_answer_replaces_the_offer_to_explain(show):
    result = diverging("a.src", "parse", "operator differs")
    source = ((6, "def sum", False), (7, "  left + right", True))
    suspect = Suspect("reference", "lib/parser.rb", 7, "sum", "/old/lib/parser.rb", source=source)
    answer = Answer(result.causes[0].id, (suspect,), "a.src", "1 + 1\n")
    reach = Measure("reach", 75, 100, phases=(("parse", 40),))
    page = show(run_of(result, answers=(answer,), measures=(reach,), whole=("parse",)))
    assert texts(page, "#parity td.number") == ["0%", "40%"]
    assert "75% of the reference's lines" in page.inner_text(".facts")
    assert "sum lib/parser.rb:7" in page.inner_text(".suspect summary")
    assert page.inner_text(".suspect .marked").strip() == "left + right"
    assert "1 + 1" in page.inner_text(".answer") and "phasediff explain" not in page.inner_text(".cause")


def test_a_finding_has_an_address_its_whole_program_and_a_command_that_replays_it(show, campaign):
    project, text = campaign
    page = show(text)
    page.click("summary:has-text('operator')")
    page.reload()
    lines = page.locator(".finding[open] .source span")
    assert (lines.count(), lines.last.get_attribute("data-line")) == (453, "453")
    assert lines.nth(1).inner_text().strip() == f"(text {PADDING})"
    with page.expect_download() as download:
        page.click(".finding[open] a[download]")
    assert (download.value.suggested_filename, download.value.path().read_bytes()) == ("found.src", PROGRAM)
    assert copied(page, page.locator(".finding[open] .file .copy")) == PROGRAM.decode()

    _, *replay = shlex.split(page.inner_text(".finding[open] .command pre"))
    replayed = project.phasediff(*replay)
    assert replayed.status == 1 and "operator differs" in replayed.output
    page.go_back()
    assert page.locator(".finding[open]").count() == 0


def test_findings_show_gives_the_whole_program_too(campaign):
    project, _ = campaign
    shown = campaigns.findings(project, "show", "--to", "programs").output
    assert f"  2 | (text {PADDING})\n" in shown and "453 | (plus :operator add))" in shown
    assert PROGRAM in [file.read_bytes() for file in project.root.glob("programs/*/1/found.src")]


def test_a_plot_has_a_scale_on_each_axis(show, campaign):
    plot = show(campaign[1]).locator("figure", has_text="Programs")
    assert plot.locator(".count").all_text_contents() == ["0", "2,000", "4,000", "6,000"]
    assert plot.locator(".time").all_text_contents() == ["0s", "15m", "30m", "45m", "1h"]


def test_a_narrow_window_needs_no_scrolling_sideways(show, checked, campaign):
    def too_wide():
        return page.eval_on_selector_all(
            "html, dialog, .card, pre, .difference",
            "all => all.filter(each => each.scrollWidth > each.clientWidth).map(each => each.className)",
        )

    page = show(checked, "#result=cases/long.src::parse", width=360)
    reference, candidate = (cell.bounding_box() for cell in page.locator("dialog .differs td").all())
    assert reference["width"] == candidate["width"] > 300
    assert too_wide() == []
    show(campaign[1], width=360).click("summary:has-text('operator')")
    assert too_wide() == []


def test_a_narrow_window_shows_a_changed_tree_whole_and_then_the_other(show, checked):
    page = show(checked, "#result=cases/grouped.src::parse", width=360)
    reference, candidate = (
        [
            cell.bounding_box()["y"]
            for cell in page.locator(f".current .differs td:{side}-child:visible").all()
        ]
        for side in ("first", "last")
    )
    assert len(reference) > 1 and reference == sorted(reference) and max(reference) < min(candidate)
