import shutil
from contextlib import contextmanager
from dataclasses import replace

import pytest

from elmgrove.report.page import render

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
HOSTILE = "<img src=x onerror=document.body.remove()>\"'&amp;{{7*7}}" + "W" * 80 + ".csv"
HOSTILE_NAME = "</title></script>" + HOSTILE

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no chromium on PATH")


@pytest.fixture(scope="module")
def browser():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@contextmanager
def opened(browser, folder, study, device):
    """A study's report. Any console message, error or further request is a failure."""
    file, complaints, requests = folder / "report.html", [], []
    file.write_bytes(render(study).encode())
    with browser.new_page(offline=True, **device) as page:
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(file.as_uri())
        yield page
    assert complaints == []
    assert requests == [file.as_uri()]


@pytest.fixture(scope="module")
def phone(browser, tmp_path_factory, silent_study):
    """No signals, and awkward text wherever a user's can appear. Shared, since loading is slow."""
    settings = silent_study.settings | {"quotes": {"path": HOSTILE, "columns": {"open": HOSTILE}}}
    study = replace(silent_study, file_name=HOSTILE_NAME, notes=[HOSTILE], settings=settings)
    with opened(browser, tmp_path_factory.mktemp("phone"), study, PHONE) as page:
        yield page


def blank_charts(page):
    """With all unfolded, as for printing."""
    page.evaluate("""() => {
        document.querySelectorAll('details').forEach(details => details.open = true);
        dispatchEvent(new Event('beforeprint'));
    }""")
    assert page.locator(".chart").count() > 10
    return page.locator(".chart:not(:has(.trace path))").count()


def test_a_long_holdouts_charts_are_drawn_as_they_come_into_view(browser, tmp_path, long_study):
    with opened(browser, tmp_path, long_study, DESKTOP) as page:
        page.locator(".chart .trace").first.wait_for(state="attached")
        assert page.locator("#tuning .trace").count() == 0
        page.get_by_role("link", name="Tuning").click()
        page.locator("#tuning .trace").first.wait_for(state="attached")
        page.get_by_text("The other features").click()
        page.locator("details .trace").first.wait_for(state="attached")


def test_a_study_with_one_of_everything_has_all_its_charts(browser, tmp_path, bare_study):
    with opened(browser, tmp_path, bare_study, DESKTOP) as page:
        assert blank_charts(page) == 0


def test_the_users_text_stays_text(phone):
    assert phone.title().startswith(HOSTILE_NAME)
    assert phone.locator(".file").inner_text() == HOSTILE_NAME
    assert phone.locator(".notes li").inner_text() == HOSTILE
    assert HOSTILE in phone.locator("#settings").inner_text()
    assert phone.locator("img").count() == 0


def test_a_finger_on_a_chart_scrolls_the_page(phone):
    chart = phone.locator(".chart").first
    chart.evaluate("chart => chart.scrollIntoView({block: 'center'})")
    chart.locator(".trace").first.wait_for(state="attached")
    before, touch = phone.evaluate("scrollY"), phone.context.new_cdp_session(phone)
    for kind, y in [("touchStart", 400), *(("touchMove", y) for y in range(380, 200, -30))]:
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": 200, "y": y}]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert phone.wait_for_function("before => scrollY > before + 100", arg=before).json_value()


def test_every_chart_is_drawn_and_the_page_fits_a_phone(phone):
    assert blank_charts(phone) == 0
    assert phone.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
