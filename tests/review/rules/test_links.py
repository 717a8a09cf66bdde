"""The link rules, on real repositories."""

import pytest

from docsbot.git import Change, Repository
from docsbot.model.settings.loading import load_settings
from docsbot.review.check import check
from docsbot.review.context import ReviewInputs
from tests.helpers.reports import in_words
from tests.helpers.sample_sites import in_each

PLAIN = {
    ".docsbot.yml": "docs: ['docs/*']\n",
    "docs/install.md": "# Install\n\n## Steps\n\n## Checks\n",
    "docs/logo.png": "1",
}
DOCUSAURUS = {
    ".docsbot.yml": "extends: docusaurus\n",
    "docusaurus.config.js": "module.exports = {url: 'https://docs.example.org', baseUrl: '/'};\n",
    "versions.json": '["1.0"]\n',
    **in_each(("docs", "versioned_docs/version-1.0"), {"install.md": "# Install\n\n## Steps\n", "a.md": "# A\n"}),
}
HUGO = {
    ".docsbot.yml": "versions: {dirs: ['content/v*']}\n",
    "hugo.toml": "baseURL = 'https://docs.example.org/'\n",
    "content/v1/guide/install.md": "## Steps\n",
}
MKDOCS = PLAIN | {"mkdocs.yml": "site_name: x\nnav:\n  - Install: install.md\n"}
SPHINX = {
    ".docsbot.yml": "docs: ['docs/*']\n",
    "docs/conf.py": "project = 'x'\n",
    "docs/index.rst": "Home\n====\n\n.. toctree::\n\n   install\n",
    "docs/install.rst": ".. _installing:\n\nInstall\n=======\n\nHow to.\n",
}
OLD = "versioned_docs/version-1.0"
CHINESE = "i18n/zh/docusaurus-plugin-content-docs/current"


def findings(repo, base, change, **inputs):
    repo.propose(base, change)
    with Repository(repo.path) as repository:
        changed = Change(repository, "main", "change")
        report = check(changed, load_settings(changed.base.text(".docsbot.yml")), ReviewInputs(**inputs))
    return in_words(report, "links/").findings


def renamed(site, old, new):
    return {old: None, new: site[old]}


@pytest.mark.parametrize(
    ("site", "page", "line", "rule", "suggestion"),
    [
        (PLAIN, "docs/a.md", "[x](./instal.md#steps)", "dead", "[x](./install.md#steps)"),
        (PLAIN, "docs/a.md", "[x](Install.md 'title')", "dead", "[x](install.md 'title')"),
        (PLAIN, "docs/sub/a.md", "见 ![图](logo.png)。", "dead", "见 ![图](../logo.png)。"),
        (PLAIN, "docs/a.md", "[x](example.org/faq)", "dead", "[x](https://example.org/faq)"),
        (PLAIN, "docs/a.md", "[x](install2.md)", "dead", None),
        (PLAIN, "docs/a.md", '<img src="none.png">', "dead", None),
        (PLAIN, "docs/a.md", "[x]: instal.md\n\nSee [x].", "dead", "[x]: install.md"),
        (PLAIN, "docs/a.md", "[![x](logo.png)](install.md#step)", "anchor", "[![x](logo.png)](install.md#steps)"),
        (PLAIN, "docs/a.md", "[x](#none)", "anchor", None),
        (PLAIN, "docs/SUMMARY.md", "- [x](none.md)", "menu", None),
        (DOCUSAURUS, "docs/a.md", "[x](/docs/next/instal)", "dead", "[x](/docs/next/install)"),
        (DOCUSAURUS, "docs/a.md", "[x](https://docs.example.org/docs/none)", "dead", None),
        (DOCUSAURUS, "docs/a.md", "import X from './_none.mdx';", "dead", None),
        (DOCUSAURUS, "docs/a.md", "<img src={require('./none.png').default} />", "dead", None),
        (DOCUSAURUS | {"docusaurus.config.js": "export default make();"}, "docs/a.md", "[x](none)", "dead", None),
        (HUGO, "content/v1/a.md", "[x](guide/install.md#steps)", "dead", "[x](../guide/install#steps)"),
        (MKDOCS, "docs/a.md", "[x](install.md#Steps)", "anchor", "[x](install.md#steps)"),
        (SPHINX, "docs/a.rst", "See :doc:`instal`.", "dead", "See :doc:`install`."),
    ],
)
def test_a_new_dead_reference(repo, site, page, line, rule, suggestion):
    (found,) = findings(repo, site | {page: "Title\n=====\n"}, {page: f"Title\n=====\n\n{line}\n"})
    assert (found.rule, found.path, found.line, found.target) == (f"links/{rule}", page, 4, None)
    assert found.suggestion == suggestion


@pytest.mark.parametrize(
    ("site", "text"),
    [
        (PLAIN, "`[x](none.md)`\n\n```\n[x](none.md)\n```\n\n<!-- [x](none.md) -->\n\n    a[i](none)"),
        (PLAIN, "[unused]: none.md\n\n[x](https://example.org/none) [x](mailto:a@example.org) [x]() [x](#top)"),
        (PLAIN, "[x](install.md#STEPS) [x](install.md?plain=1#L3) [x](.) [x](../../issues) [x]({{ base }}/none.md)"),
        (PLAIN, "[x](none.md) <!-- docsbot: ignore links/dead -->"),
        (PLAIN | {".docsbot.yml": "docs: ['docs/*']\nsite: {generated: ['docs/api/*']}\n"}, "[x](api/none.md)"),
        (PLAIN | {"_config.yml": "title: x\n"}, "[x](/none/) [x](none.html) [x](install.md#none)"),
        (DOCUSAURUS, "[x](/blog/none) [x](/docs/category/guides) [x](pathname:///none) [x](/docs/0.9/a)"),
        (DOCUSAURUS, "import Tabs from '@theme/Tabs';\n\n```js\nimport x from './none';\n```"),
        (DOCUSAURUS | {"static/_redirects": "/docs/latest/*  /docs/:splat\n"}, "[x](/docs/latest/install)"),
        (DOCUSAURUS | {"docs/api.mdx": "<Api name='x' />\n"}, "[x](./api.mdx#made-by-the-component)"),
        (DOCUSAURUS | {"docs/new.md": "# New\n"}, "[x](https://docs.example.org/docs/new)"),
        (DOCUSAURUS | {"docusaurus.config.js": "module.exports = make();\n"}, "[x](/docs/none)"),
        (DOCUSAURUS | {"docs/_p.md": ""}, "import P from './\\_p.md';\n\n[x](install#install)"),
        (DOCUSAURUS | {"netlify.toml": "[[redirects]]\nfrom = '/docs/next/old'\nto = '/'\n"}, "[x](old)"),
        (MKDOCS | {"mkdocs.yml": "hooks: [anchors.py]\n"}, "[x](install.md#by-a-hook)"),
        (MKDOCS, '## New { id="1.2" }\n\n[x](#1.2)'),
        (SPHINX, "(syntax/label)=\n## B\n\n[x](syntax/label)\n\n````\n```{toctree}\nnone\n```\n````"),
        (SPHINX, "```{toctree}\ninstall\napidocs/index\n```"),
        (PLAIN | {"docs/gbk.md": "## 步骤\n".encode("gbk")}, "[x](gbk.md#步骤)"),
        (MKDOCS | {"mkdocs.yml": "plugins: [gen-files]\n"}, "[x](reference/none.md)"),
    ],
)
def test_what_is_sound_or_cannot_be_known_is_not_reported(repo, site, text):
    assert findings(repo, site, {"docs/a.md": f"# A\n\n{text}\n"}) == ()


@pytest.mark.parametrize(
    ("site", "page", "line", "change", "suggestion"),
    [
        (
            PLAIN,
            "docs/a.md",
            "[x](install.md#steps)",
            renamed(PLAIN, "docs/install.md", "docs/x/set up.md"),
            "[x](x/set%20up.md#steps)",
        ),
        (PLAIN, "docs/a.md", "![x](logo.png)", {"docs/logo.png": None}, None),
        (
            PLAIN,
            "docs/a.md",
            "[x](install.md#steps)",
            {"docs/install.md": "# Install\n\n## 步骤\n\n## Checks\n"},
            "[x](install.md#步骤)",
        ),
        (PLAIN, "docs/a.md", "[x](install.md#steps)", {"docs/install.md": "# Install\n\n## Checks\n"}, None),
        (
            PLAIN,
            "docs/a.md",
            "[x](install.md#steps)",
            {"docs/install.md": "# Install\n\n<!--\n## Steps\n-->\n## Checks\n"},
            None,
        ),
        (PLAIN | {"docs/b.md": "## A\n\n## A\n"}, "docs/a.md", "[x](b.md#a-1)", {"docs/b.md": "## A\n"}, None),
        (
            PLAIN | {"docs/b.md": "Old\n---\n"},
            "docs/a.md",
            "[x](b.md#old)",
            {"docs/b.md": "New\n---\n"},
            "[x](b.md#new)",
        ),
        (
            PLAIN | {"docs/中文.md": "## 甲\n"},
            "docs/a.md",
            "[x](%E4%B8%AD%E6%96%87.md#%E7%94%B2)",
            {"docs/中文.md": "## 乙\n"},
            "[x](%E4%B8%AD%E6%96%87.md#%E4%B9%99)",
        ),
        (
            PLAIN | {"src/a.py": "x = 1\n"},
            "docs/a.md",
            "[x](../src/a.py)",
            {"src/a.py": None, "lib/a.py": "x = 1\n"},
            "[x](../lib/a.py)",
        ),
        (
            DOCUSAURUS,
            "docs/b.md",
            "[x](install)",
            {"docs/install.md": "---\nslug: setup\n---\n# Install\n"},
            "[x](setup)",
        ),
        (
            DOCUSAURUS,
            "docs/b.md",
            "[x](./install.md)",
            renamed(DOCUSAURUS, "docs/install.md", "docs/02-install.mdx"),
            "[x](./02-install.mdx)",
        ),
        (DOCUSAURUS, f"{OLD}/b.md", "[x](/docs/next/install#steps)", {"docs/install.md": "# Install\n"}, None),
        (
            DOCUSAURUS,
            f"{CHINESE}/a.md",
            "[x](install#steps)",
            {f"{CHINESE}/install.md": "# 安装\n\n## 步骤\n"},
            "[x](install#步骤)",
        ),
        (DOCUSAURUS | {"docs/g/index.md": "## A\n"}, "docs/g/b.md", "[x](./#a)", {"docs/g/index.md": "Text.\n"}, None),
        (DOCUSAURUS | {"docs/g/index.md": "## A\n"}, "docs/g/b.md", "[x](./)", {"docs/g/index.md": None}, None),
        (
            DOCUSAURUS | {"docs/_p.md": "## A\n", "docs/c.md": "import P from './_p.md';\n\n<P />\n"},
            "docs/b.md",
            "[x](c#a)",
            {"docs/_p.md": "## B\n"},
            "[x](c#b)",
        ),
        (DOCUSAURUS | {"docs/c.md": "## A\n\n<Api />\n"}, "docs/b.md", "[x](c#a)", {"docs/c.md": "<Api />\n"}, None),
        (
            DOCUSAURUS,
            "docs/b.md",
            "[x](install)",
            {"docusaurus.config.js": "module.exports = {trailingSlash: true};\n"},
            "[x](../install)",
        ),
        (HUGO, "content/v1/a.md", '[x]({{< relref "install" >}})', {"content/v1/guide/install.md": None}, None),
        (
            SPHINX | {"docs/index.rst": ""},
            "docs/a.rst",
            ":ref:`installing`",
            {"docs/install.rst": "Install\n=======\n"},
            None,
        ),
    ],
)
def test_a_reference_that_breaks_in_a_page_that_the_change_leaves_alone(repo, site, page, line, change, suggestion):
    (found,) = findings(repo, site | {page: f"{line}\n"}, change)
    assert (found.severity, found.path, found.target, found.suggestion) == ("error", page, page, suggestion)


def test_a_repeated_dead_link_is_said_once(repo):
    (found,) = findings(repo, PLAIN, {"docs/a.md": "[x](none.md)\n\n" * 300})
    assert found.message == "`none.md` leads to no page or file. This page has that link 300 times."


def test_a_link_with_a_dead_anchor_can_still_lose_its_page(repo):
    site = PLAIN | {"docs/a.md": "[x](install.md#none)\n"}
    (found,) = findings(repo, site, renamed(site, "docs/install.md", "docs/setup.md"))
    assert (found.rule, found.suggestion) == ("links/dead", "[x](setup.md#none)")


def test_a_page_that_moves_takes_its_links_along(repo):
    site = PLAIN | {"docs/a.md": "# A\n\nSee [x](./install.md).\n\n[old](none.md)\n"}
    (found,) = findings(repo, site, renamed(site, "docs/a.md", "docs/sub/a.md"))
    assert (found.path, found.suggestion) == ("docs/sub/a.md", "See [x](../install.md).")


def test_old_dead_links_are_left_to_a_review_of_everything(repo, tmp_path):
    site = PLAIN | {"docs/a.md": "[x](none.md) and [y](install.md#none)\n"}
    change = {"docs/a.md": "[x](none.md), [y](install.md#none), [z](install.md)\n", "docs/install.md": "# Install\n"}
    assert findings(repo, site, change) == ()
    everything = findings(type(repo)(tmp_path / "other"), site, change, all_pages=True)
    assert sorted(found.rule for found in everything) == ["links/anchor", "links/dead"]


def test_the_same_heading_in_another_version_is_not_concerned(repo):
    site = DOCUSAURUS | {f"{OLD}/a.md": "[x](./install.md#steps)\n"}
    assert findings(repo, site, {"docs/install.md": "# Install\n"}) == ()


def test_links_to_the_headings_of_many_rewritten_pages_are_found(repo):
    pages = [f"docs/part{number}/README.md" for number in range(30)]
    links = "[a](part3/README.md#old)\n\n[b](part4/#old)\n\n[c](part5/README.md#kept)\n"
    others = {"docs/links.md": links, "docs/part6/more.md": "[d](./#old)\n", "docs/far.md": "<https://x.org/part3#old>"}
    base = PLAIN | others | dict.fromkeys(pages, "# Kept\n\n## Old\n")
    found = findings(repo, base, dict.fromkeys(pages, "# Kept\n\n## New\n"))
    assert [(each.path, each.line) for each in found] == [
        ("docs/links.md", 1),
        ("docs/links.md", 3),
        ("docs/part6/more.md", 1),
    ]


def test_links_into_a_directory_of_many_deleted_pages_are_found(repo):
    pages = {f"docs/old/page{number}.md": f"# {number}\n" for number in range(60)}
    (found,) = findings(repo, PLAIN | pages | {"docs/a.md": "[x](old/page7.md)\n"}, dict.fromkeys(pages))
    assert found.message == "`old/page7.md` led to `docs/old/page7.md`, and after this change leads nowhere."


@pytest.mark.parametrize(
    ("site", "page", "menu", "suggestion"),
    [
        (
            DOCUSAURUS | {"sidebars.js": "module.exports = {\n  docs: ['a', 'install'],\n};\n"},
            "docs/install.md",
            "sidebars.js",
            "  docs: ['a', 'setup'],",
        ),
        (MKDOCS, "docs/install.md", "mkdocs.yml", "  - Install: setup.md"),
        (SPHINX, "docs/install.rst", "docs/index.rst", "   setup"),
    ],
)
def test_a_generators_menu_that_still_lists_a_renamed_page(repo, site, page, menu, suggestion):
    (found,) = findings(repo, site, renamed(site, page, page.replace("install", "setup")))
    assert (found.rule, found.path, found.suggestion) == ("links/menu", menu, suggestion)
    assert found.severity == ("error" if menu == "sidebars.js" else "warning")


def test_a_new_sidebar_entry_without_a_page(repo):
    (found,) = findings(repo, DOCUSAURUS, {"sidebars.ts": "export default {docs: ['a', 'none']};\n"})
    assert found.message == "The menu lists `none`, but there is no such page."


def test_a_new_version_keeps_its_links_within_itself_and_inherits_old_faults(repo):
    page = "[x](/v1/guide/install/#steps)\n\nIn 1.0 it was [so](/v1/guide/install/).\n\n[old](../none/)\n"
    site = {path.replace("v1", "v1.0"): text for path, text in HUGO.items()} | {
        "content/v1.0/a.md": page.replace("v1", "v1.0")
    }
    copy = {path.replace("v1.0", "v1.1"): text for path, text in site.items() if "v1.0" in path}
    (found,) = findings(repo, site, copy)
    assert (found.rule, found.suggestion) == ("links/wrong-version", "[x](/v1.1/guide/install/#steps)")


def test_fix_mends_links_in_untouched_pages_and_keeps_their_bytes(repo):
    site = PLAIN | {"docs/a.md": "\ufeff[x](install.md#none) [y](install.md#steps)\r\n"}
    repo.propose(site, renamed(site, "docs/install.md", "docs/setup.md"))
    assert repo.docsbot("fix", "--base", "main").returncode == 0
    assert repo.read("docs/a.md") == "\ufeff[x](setup.md#none) [y](setup.md#steps)\r\n"
