"""The HTML report, in headless Chromium."""

import shutil

import pytest
from runs import diverging, hostile_run, plain, run_of

from phasediff.reports import html

RUN = run_of(
    *(plain(f"p{index:03}.src", "lex") for index in range(250)),
    *(diverging(f"p{index:03}.src", "parse", "operator differs", size=300 - index) for index in range(120)),
    *(diverging(f"p{index:03}.src", "parse", f"rare bug {index}") for index in range(120, 150)),
    *(plain(f"p{index:03}.src", "parse") for index in range(150, 250)),
)


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    chromium = (
        shutil.which("chromium") or shutil.which("chromium-browser") or pytest.skip("no chromium on PATH")
    )
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a run's report offline. The page must load nothing else and raise no error."""
    context = browser.new_context(offline=True)
    page = context.new_page()
    problems = []
    page.on("pageerror", lambda error: problems.append(error.message))
    page.on("console", lambda message: problems.append(message.text))
    page.on("request", lambda request: request.is_navigation_request() or problems.append(request.url))

    def open_report(run):
        (tmp_path / "report.html").write_text(html.to_html(run), encoding="utf-8")
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield open_report
    context.close()
    assert problems == []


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
