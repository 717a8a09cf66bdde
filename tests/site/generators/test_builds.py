"""docsbot's model of a site, held to what the real generators build from it."""

import os
import re
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

import pytest

from docsbot.site.site import LINKING_SUFFIXES
from tests.helpers.repos import Repo
from tests.helpers.sample_sites import DOCUSAURUS, SITES, site_of

pytestmark = pytest.mark.slow

PROGRAMS = Path(sys.executable).parent
COMMANDS = {
    "hugo": [PROGRAMS / "hugo", "--quiet", "--destination", "built"],
    "mkdocs": [PROGRAMS / "mkdocs", "build", "--quiet", "--site-dir", "built"],
    "sphinx": [PROGRAMS / "sphinx-build", "-q", "-b", "html", "docs", "built"],
    "docusaurus": ["node_modules/.bin/docusaurus", "build", "--no-minify", "--out-dir", "built"],
}
SYNCED = {
    "docs/guide/new.mdx": "import Box from '../../src/components/Box';\n\n# New\n\n<Box>[ok-new](./setup)</Box>\n",
    "docs/tools/one.md": "# One\n\n![logo](../../static/img/logo.svg)\n",
    "docs/guide/named.md": None,
    "docs/guide/called.md": "---\nid: called\n---\n\n# Named\n",
    "docs/guide/old.md": None,
    "docs/guide/links.mdx": DOCUSAURUS["docs/guide/links.mdx"].replace("(renamed)", "(called)"),
    "sidebars.ts": DOCUSAURUS["sidebars.ts"]
    .replace("'guide/renamed',\n        'guide/old',", "'guide/new',\n        'guide/called',")
    .replace("    },\n", "    },\n    {type: 'category', label: 'Tools', items: ['tools/one']},\n"),
}


class BuiltPage(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.ids, self.heading_ids, self.links, self._href = set(), set(), {}, None
        self.feed(file.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.ids.add(attributes.get("id"))
        self.heading_ids.update([attributes["id"]] if re.fullmatch(r"h\d", tag) and "id" in attributes else [])
        self._href = attributes.get("href") if tag == "a" else self._href

    def handle_endtag(self, tag):
        self._href = None if tag == "a" else self._href

    def handle_data(self, data):
        if re.fullmatch(r"(?:ok|dead)[\w-]+", data):
            self.links[data] = self._href


class Build:
    def __init__(self, name, directory):
        self.repo = repo = Repo(directory)
        repo.commit(SITES[name])
        if name == "docusaurus":
            repo.write(SYNCED)
            done = repo.docsbot("sync", "--base", "main", "--to", "1.0", "--to", "2.0")
            # Only the next version has the page of links.
            assert "tools/one.md" in done.stdout, done.stdout + done.stderr
        paths = repo.git("-c", "core.quotePath=false", "ls-files", "-co").splitlines()
        files = {path: (directory / path).read_bytes() for path in paths if (directory / path).exists()}
        self.site = site_of(files)
        self.routes = {
            path: route
            for path in files
            if path.endswith(LINKING_SUFFIXES) and (route := self.site.route(path)) is not None
        }
        if name == "docusaurus":
            (directory / "node_modules").symlink_to(os.environ["DOCUSAURUS_MODULES"])
        done = subprocess.run(COMMANDS[name], cwd=directory, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    def file(self, route):
        path = self.repo.path / "built" / unquote(route).strip("/")
        return next((file for file in (path, path / "index.html") if file.is_file()), None)

    def works(self, href, route):
        if href is None:
            return False
        url = urlsplit(urljoin(f"/{route}", href))
        file = self.file(url.path)
        return bool(file) and (not url.fragment or unquote(url.fragment) in BuiltPage(file).ids)


@pytest.fixture(scope="module", params=SITES)
def build(request, tmp_path_factory):
    return Build(request.param, tmp_path_factory.mktemp(request.param))


def test_every_predicted_route_is_built(build):
    assert len(build.routes) > 5
    assert {path: route for path, route in build.routes.items() if not build.file(route)} == {}


def test_the_predicted_anchors_are_those_of_the_built_page(build):
    for path, route in build.routes.items():
        page, generator = BuiltPage(build.file(route)), build.site.generator(path)
        assert set(generator.anchors(build.site.hypertext(path))) <= page.ids, path
        assert {name for name in page.heading_ids if "Modal" not in name} <= set(build.site.anchors(path).names), path


def test_each_link_works_in_the_build_if_and_only_if_its_caption_says_so(build):
    for path, route in build.routes.items():
        built = BuiltPage(build.file(route)).links
        captions = re.findall(r"\b(?:ok|dead)(?:\d+|-new)\b", build.site.tree.text(path))
        wrong = {name: built.get(name) for name in captions if build.works(built[name], route) != name.startswith("ok")}
        assert wrong == {}, path


@pytest.mark.parametrize("build", ["docusaurus"], indirect=True)
@pytest.mark.parametrize("version", ["docs/", "docs/1.0/"])
def test_docusaurus_builds_the_pages_and_the_sidebar_that_sync_wrote(build, version):
    listed = re.findall(rf'menu__link[^>]*href="/{version}([^"]*)"', build.file(f"{version}guide/new").read_text())
    assert list(dict.fromkeys(listed)) == ["intro", "guide/setup", "guide/new", "guide/called", "tools/one"]
    assert not build.file(f"{version}guide/old")
