"""Routes and page identity under configurations that the sample sites do not have."""

import pytest

from tests.helpers.sample_sites import site_of


def docusaurus(docs="", rest=""):
    config = f"module.exports = {{presets: [['classic', {{docs: {{{docs}}}}}]], {rest}}};"
    return {"docusaurus.config.js": config, "versions.json": '["2.0", "1.0"]'}


LATEST = "versioned_docs/version-2.0/a.md"
HUGO = {"config.yaml": "baseURL: https://example.org/base/\n"}


@pytest.mark.parametrize(
    ("files", "path", "route"),
    [
        (docusaurus("routeBasePath: '/'"), LATEST, "a"),
        (docusaurus("lastVersion: 'current'"), LATEST, "docs/2.0/a"),
        (docusaurus("versions: {current: {path: 'dev'}}"), "docs/a.md", "docs/dev/a"),
        (docusaurus("numberPrefixParser: false"), "docs/01-a.md", "docs/next/01-a"),
        (docusaurus(rest="trailingSlash: true"), "docs/a.md", "docs/next/a/"),
        (docusaurus(rest="trailingSlash: false"), "docs/a/README.md", "docs/next/a"),
        (docusaurus("lastVersion: isDev ? 'current' : '2.0'"), "docs/a.md", None),
        (docusaurus(), "docs/_drafts/a.md", None),
        (docusaurus(), "README.md", None),
        (
            {"website/docusaurus.config.js": docusaurus("path: '../docs'")["docusaurus.config.js"]},
            "docs/a.md",
            "docs/a",
        ),
        (HUGO, "content/Docs/A b.md", "docs/a-b/"),
        (HUGO | {"config/_default/languages.toml": "[en]\n[zh]\n"}, "content/a/_index.zh.md", "zh/a/"),
        ({"hugo.toml": "uglyURLs = true"}, "content/docs/a.md", "docs/a.html"),
        ({"hugo.toml": "defaultContentLanguageInSubdir = true"}, "content/a.md", "en/a/"),
        ({"hugo.toml": "[permalinks]\nblog = '/:year/:slug/'"}, "content/blog/a.md", None),
        ({"hugo.toml": "[[module.mounts]]\nsource = 'docs'\ntarget = 'content/manual'"}, "docs/a.md", "manual/a/"),
        ({"config.yaml": "port: 80\n"}, "content/a.md", None),
        ({"mkdocs.yml": "docs_dir: src\nuse_directory_urls: false\nx: !ENV [A, b]"}, "src/a/README.md", "a/index.html"),
        ({"docs/conf.py": "project = 'x'", ".readthedocs.yaml": "sphinx: {builder: dirhtml}"}, "docs/a.rst", "a/"),
    ],
)
def test_the_route_of_a_page(files, path, route):
    assert site_of(files | {path: ""}).route(path) == route


def test_the_preset_leaves_it_to_a_site_in_its_own_directory():
    files = {"website/docusaurus.config.js": docusaurus("path: '../docs'")["docusaurus.config.js"], "docs/a.md": ""}
    assert (
        site_of(files | {"website/versions.json": '["1.0"]'}, "extends: docusaurus").route("docs/a.md") == "docs/next/a"
    )


def test_the_setting_chooses_between_generators():
    files = {"mkdocs.yml": "site_name: x", "docs/a.md": ""}
    assert site_of(files, "site: {generator: sphinx, root: docs}").route("docs/a.md") == "a.html"


@pytest.mark.parametrize(
    ("files", "there", "asked", "is_same"),
    [
        (docusaurus(), "docs/faq.mdx", "docs/faq.md", True),
        (docusaurus(), "docs/01-guide/03-setup.md", "docs/02-guide/02-setup.md", True),
        (docusaurus(), "docs/guide/index.md", "docs/guide.md", True),
        (docusaurus(), "docs/1.2-notes.md", "docs/1.3-notes.md", False),
        (docusaurus(), "docs/_faq.md", "docs/faq.md", False),
        (HUGO, "content/guide/_index.md", "content/guide.md", True),
        (HUGO, "content/03-setup.md", "content/02-setup.md", False),
        ({"mkdocs.yml": ""}, "docs/guide.md", "docs/guide/README.md", True),
        ({}, "docs/faq.mdx", "docs/faq.md", False),
    ],
)
def test_two_names_are_one_page_where_the_generator_says_so(files, there, asked, is_same):
    assert site_of(files | {there: ""}).same_page(asked) == (there if is_same else None)
