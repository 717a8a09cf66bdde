import pytest

from docsbot.model.errors import DocsbotError
from docsbot.model.settings.loading import load_settings
from docsbot.model.tree import PatchedTree
from docsbot.site.previews import previews
from tests.helpers.paddle_pages import API, API_PAGE, FULL_SITE, MAPPING
from tests.helpers.sample_sites import DOCUSAURUS, site_of

EMPTY = PatchedTree(None, {})
PADDLE = load_settings("extends: paddle")
SITE = "http://preview-pr-7.paddle-docs-preview.paddlepaddle.org.cn/documentation/docs"
FORGE = "https://forge.example/o/r/blob/abc/{path}"


def urls(paths, settings=PADDLE, pull_request=7, file_url=FORGE):
    return [preview.url for preview in previews(paths, EMPTY, settings, pull_request, file_url)[0]]


@pytest.mark.parametrize(
    ("path", "page"),
    [
        ("docs/api/paddle/abs_cn.rst", "zh/api/paddle/abs_cn.html"),
        ("docs/guides/index_en.rst", "en/guides/index_en.html"),
        ("docs/guides/torch.max.md", "zh/guides/torch.max.html"),
        ("docs/a_en/start.ipynb", "zh/a_en/start.html"),
        ("docs/入门 (1){pr}.md", "zh/%E5%85%A5%E9%97%A8%20%281%29%7Bpr%7D.html"),
    ],
)
def test_a_page_on_paddles_site(path, page):
    assert urls([path]) == [f"{SITE}/{page}"]


def test_files_that_the_site_does_not_build_get_no_link_and_no_notice():
    paths = ["README.md", "docs_old/a.md", "docs/design/a.md", "docs/book/a.rst", "docs/images/a.png"]
    assert previews(paths, EMPTY, PADDLE, 7, FORGE) == ([], None)


def test_the_default_is_the_forges_rendered_file():
    links = urls(["docs/a b#.md", "docs/a.png"], load_settings(None))
    assert links == ["https://forge.example/o/r/blob/abc/docs/a%20b%23.md"]


def test_without_a_number_or_a_forge_there_is_nothing_to_link():
    assert previews([API], EMPTY, PADDLE, None, None) == ([], None)


def test_a_template_without_the_number_needs_none():
    settings = load_settings("previews: {url: 'https://docs.example/{page}/?from={path}', root: site/}")
    assert urls(["site/a/b.md"], settings, None) == ["https://docs.example/a/b/?from=site/a/b.md"]


@pytest.mark.parametrize("url", ["javascript:alert", "https://a.example/{number}", "https://a.example/{pr.real}"])
def test_a_bad_template_is_refused(url):
    with pytest.raises(DocsbotError, match="the preview url"):
        load_settings(f"previews: {{url: '{url}'}}")


def test_check_links_changed_pages_but_not_deleted_ones(repo):
    repo.propose(FULL_SITE, {API: API_PAGE + "\n完。\n", MAPPING: None, "docs/start.ipynb": "{}"})
    report = repo.check("--pr", "7")
    assert [preview["url"] for preview in report["previews"]] == [
        f"{SITE}/zh/api/paddle/hypot_cn.html",
        f"{SITE}/zh/start.html",
    ]
    comment = repo.docsbot("check", "--base", "main", "--pr", "7", "--format", "markdown").stdout
    assert "These links work once the `Docs-NEW` build has finished." in comment


def test_a_link_is_the_pages_route_and_a_partial_has_none():
    settings = load_settings("previews: {url: 'https://pr-{pr}.example.org/{route}'}")
    paths = ["docs/guide/02-setup.md", "docs/_part.mdx", "versioned_docs/version-1.0/03-api/使用 说明.md", "README.md"]
    links, _ = previews(paths, site_of(DOCUSAURUS).tree, settings, 7, FORGE)
    assert [link.url.removeprefix("https://pr-7.example.org/") for link in links] == [
        "docs/next/guide/setup",
        "docs/1.0/api/%E4%BD%BF%E7%94%A8%20%E8%AF%B4%E6%98%8E",
        FORGE.format(path="README.md"),
    ]
