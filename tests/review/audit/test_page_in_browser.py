"""The HTML page in headless Chromium."""

import shutil

import pytest

from tests.helpers import tables
from tests.helpers.repos import Repo
from tests.helpers.support import A3, DT, MIDDLE, NEWEST, OLDEST, SETTINGS, copies, path, row, table

pytestmark = pytest.mark.slow

HOSTILE = "a &lt;/script&gt;&lt;img src=x onerror=alert(1)&gt; [b](javascript:alert(1))"
LONG_NAME = "torch.distributed.algorithms.ddp_comm_hooks.powerSGD_hook.batched_powerSGD_hook"
PAGE = table(
    *(row(f"torch.f{number}") for number in range(3400)),
    f"|{HOSTILE}|否|{HOSTILE}|",
    row("torch.Tensor.view_as"),
    row("torch.Tensor.view", notes="支持fp16，fp32<br>最多2<sup>24</sup>个`List<int>`").replace("[torch.", "["),
    row(LONG_NAME, "是<br>支持Atlas 训练系列产品"),
    row("torch.pad", notes="仅限单卡，二维"),
)


def write_page(repo, file):
    file.write_text(repo.docsbot("audit", "--format", "html", "--source-url", "source/{path}#L{line}").stdout)
    return file.as_uri()


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("audit")
    middle = PAGE.replace("f1234.html)|是", "f1234.html)|是<br>暂不支持Ascend 950DT").replace(
        "单卡，二维", "单卡, 二维。"
    )
    oldest = PAGE.replace("fp16，fp32", "fp16，int8")
    dropped = copies(table(row("torch.jit.trace")), OLDEST, "jit.md")
    repo = Repo(folder / "repo")
    repo.commit({".docsbot.yml": SETTINGS} | copies(PAGE) | copies(middle, MIDDLE) | copies(oldest, OLDEST) | dropped)
    repo.git("remote", "add", "origin", "https://forge.example/team/manual.git")
    return write_page(repo, folder / "audit.html")


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser, address):
    page = browser.new_page()
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", complaints.append)
    page.on("console", complaints.append)
    page.goto(address)
    yield page
    assert ([url for url in requests if not url.startswith("file:") or ".html" not in url], complaints) == ([], [])
    page.close()


def names(page):
    return [text.split(" ")[0] for text in page.locator("tbody .api").all_inner_texts()]


def changes(page):
    return page.locator(".difference").all_inner_texts()


def test_the_page_says_what_it_is_of(page):
    assert page.title() == page.inner_text("h1") == "API support in team/manual"
    assert page.locator("#source").filter(has_text="As of commit").count() == 1


def test_rows_are_built_as_they_are_scrolled_to(page):
    assert (page.inner_text("#count"), len(names(page))) == ("3406 of 3406 APIs", 60)
    page.locator("main button").scroll_into_view_if_needed()
    page.wait_for_selector("tbody tr:nth-child(120)")


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("torch.Tensor.view", ["Tensor.view", "torch.Tensor.view_as"]),
        ("VIEW()", ["Tensor.view", "torch.Tensor.view_as"]),
        ("torch.jit.*", ["torch.jit.trace"]),
        ("torch.pad(x, (1, 2)), torch.f3399(", ["torch.f3399", "torch.pad"]),
        ("jit.md", ["torch.jit.trace"]),
    ],
)
def test_search_takes_names_as_code_has_them(page, query, found):
    page.fill("#search", query)
    assert names(page) == found


def test_restrictions_are_in_sight(page):
    page.select_option("#version", NEWEST)
    page.fill("#search", "Tensor.view")
    assert page.locator(".notes li").all_inner_texts() == ["支持fp16，fp32", "最多224个List<int>"]
    assert page.inner_text(".notes sup") == "24"
    assert page.locator("td .mark").all_inner_texts() == ["✓*", "✓"]


def test_two_versions_are_compared_by_losses_and_gains(page):
    page.select_option("#compare", OLDEST)
    assert page.locator("thead th").all_inner_texts()[1:] == [OLDEST, NEWEST]
    assert names(page) == ["torch.jit.trace", "Tensor.view"]
    step = f"{OLDEST} → {NEWEST}"
    assert changes(page) == [f"Lost {step} no longer listed", f"Lost {step} dtypes int8", f"Gained {step} dtypes fp32"]
    page.select_option("#show", "gains")
    assert names(page) == ["Tensor.view"]


@pytest.mark.parametrize("show", ["different", "likely", "unsupported"])
def test_the_hardware_applies_to_every_filter(page, show):
    page.fill("#search", "f123")
    page.select_option("#show", show)
    page.select_option("#hardware", DT)
    assert names(page) == ["torch.f1234"]
    page.select_option("#hardware", A3)
    assert names(page) == []


def test_a_mistake_links_to_its_line_and_marks_what_differs(page):
    page.fill("#search", "f1234")
    page.click("a.mistake")
    page.wait_for_selector(".fault")
    assert page.get_attribute(".fault a", "href") == f"source/{path(MIDDLE)}#L1241"
    assert "暂不支持Ascend 950DT" in page.inner_text(".fault mark")
    page.fill("#search", "")
    assert names(page) == ["torch.f1234"]


def test_the_address_holds_the_view_through_back_and_reload(page, tmp_path):
    def view():
        return page.input_value("#search"), page.input_value("#show"), page.inner_text("#count")

    page.locator("#search").press_sequentially("f123")
    searched = view()
    page.select_option("#show", "losses")
    assert view() == ("f123", "losses", "1 of 3406 APIs")
    (tmp_path / "other.html").write_text("")
    for leave in (page.reload, lambda: (page.goto((tmp_path / "other.html").as_uri()), page.go_back())):
        leave()
        assert view() == ("f123", "losses", "1 of 3406 APIs")
    page.go_back()
    assert view() == searched
    page.go_back()
    assert view() == ("", "all", "3406 of 3406 APIs")


def test_an_old_address_falls_back_to_the_defaults(page, address):
    page.goto(f"{address}#version=0.1&show=constructor&hardware=gone")
    assert (page.input_value("#show"), page.inner_text("#count")) == ("all", "3406 of 3406 APIs")


def test_the_keyboard_reaches_everything(page):
    page.keyboard.press("/")
    page.keyboard.type("f123")
    for key in ("Enter", "Tab", "ArrowDown", "Tab", "Tab", "Tab", "ArrowDown", "ArrowDown", "ArrowDown"):
        page.keyboard.press(key)
    assert changes(page) == [f"Gained {MIDDLE} → {NEWEST} 950DT: unsupported → supported"]
    page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.textContent") == "Likely mistake"
    page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.getAttribute('href')") == f"source/{path(NEWEST)}#L1241"
    assert page.get_by_label("Compare with").count() == 1


@pytest.mark.parametrize("width", [320, 390, 800, 1280])
def test_names_stay_readable_and_nothing_overflows(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.fill("#search", "powerSGD, f1234")
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert max(box.bounding_box()["height"] for box in page.locator(".api").all()) < 70
    assert len({round(cell.bounding_box()["width"]) for cell in page.locator("td").all()}) == 1


def test_a_pages_text_stays_text(page):
    page.fill("#search", "onerror")
    assert page.inner_text(".notes") == "a </script><img src=x onerror=alert(1)> b"
    assert page.locator("img, .notes a").count() == 0


def test_a_column_for_each_version_is_compared_like_versions(page, repo, tmp_path):
    text = tables.pipe(("Op", "2.10", "2.9", "Types"), ("moo", "🟠", "✅", "fp16"), ("baa", "✅", "✅", ""))
    repo.commit({".docsbot.yml": tables.SETTINGS, "docs/ops.md": text})
    page.goto(write_page(repo, tmp_path / "ops.html") + "#show=losses")
    assert changes(page) == ["Lost 2.9 → 2.10 Status: supported → partly supported"]
    assert page.inner_text(".notes") == "fp16"
    page.set_viewport_size({"width": 390, "height": 800})
    page.fill("#search", "ops.moo()")
    assert [round(cell.bounding_box()["width"]) for cell in page.locator("td").all()] == [181, 181]
