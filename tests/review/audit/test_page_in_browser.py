"""The HTML page in headless Chromium."""

import shutil

import pytest

from tests.helpers.support import A3, MIDDLE, SETTINGS, copies, path, row, table

pytestmark = pytest.mark.slow

HOSTILE = "a &lt;/script&gt;&lt;img src=x onerror=alert(1)&gt;"


@pytest.fixture
def page(repo, tmp_path):
    from playwright.sync_api import sync_playwright

    text = table(*(row(f"torch.f{number}") for number in range(3400)), f"|{HOSTILE}|否|{HOSTILE}|")
    lapsed = text.replace("f1234.html)|是", "f1234.html)|是<br>暂不支持Ascend 950DT")
    repo.commit({".docsbot.yml": SETTINGS} | copies(text) | copies(lapsed, MIDDLE))
    file = tmp_path / "audit.html"
    file.write_text(repo.docsbot("audit", "--format", "html", "--source-url", "source/{path}#L{line}").stdout)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        requests, complaints = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", complaints.append)
        page.on("console", complaints.append)
        page.goto(file.as_uri())
        yield page
        assert (requests, complaints) == ([file.as_uri()], [])


def test_rows_are_built_as_they_are_scrolled_to(page):
    assert page.inner_text("#count") == "3401 / 3401"
    assert page.locator("tbody tr").count() == 150
    page.locator("main button").scroll_into_view_if_needed()
    page.wait_for_selector("tbody tr:nth-child(300)")


def test_search_and_filters_narrow_the_matrix(page):
    page.fill("#search", "F123")
    assert page.locator("tbody tr").count() == 11
    page.select_option("#show", "likely")
    assert "is supported on Ascend 950DT in 2.7.1, 2.10.0, but not in 2.9.0" in page.inner_text("tbody th")
    assert page.get_attribute("tbody a.no", "href") == f"source/{path(MIDDLE)}#L1241"
    page.select_option("#show", "unsupported")
    page.select_option("#hardware", A3)
    assert page.inner_text("main") == "Nothing matches."


def test_a_pages_text_stays_text(page):
    page.fill("#search", "onerror")
    assert page.inner_text("tbody th") == "a </script><img src=x onerror=alert(1)>"
    assert page.locator("img").count() == 0
