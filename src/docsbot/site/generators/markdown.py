"""Pages as a forge shows them, and those of a generator that docsbot does not know."""

import re
from posixpath import dirname

from msgspec.structs import replace

from docsbot.model.paths import IMAGE_SUFFIXES, PAGE_SUFFIXES, join
from docsbot.pages.hypertext import Hypertext, ReferenceKind
from docsbot.pages.markdown_links import read_markdown
from docsbot.pages.rst_links import read_rst
from docsbot.pages.slugs import docutils_slug, github_slug, heading_anchors
from docsbot.site.generators.base import Destination, Generator, resolved


class PlainMarkdown(Generator):
    """With a `configuration`, it is another generator's, whose addresses may follow any rule."""

    ignores_anchor_case = True

    def builds(self, path: str) -> bool:
        return True

    def read(self, path: str, text: str) -> Hypertext:
        page = read_rst(text) if path.endswith(".rst") else read_markdown(text, needs_urls=self.is_near_a_site)
        templates = re.findall(r"\{[{%].*+", text) if "{% " in text else []
        return replace(page, macros=frozenset([*page.macros, *templates, *filter(None, [self.configuration])]))

    def other_spellings(self, path: str, page: Hypertext) -> list[str]:
        """A forge shows `{#id}` as text, but whoever writes one publishes the page somewhere that reads it."""
        return [
            *heading_anchors(page.headings, github_slug),
            *map(docutils_slug, page.ids if path.endswith(".rst") else ()),
        ]

    def follow(self, kind: ReferenceKind, address: str, page: str) -> Destination | None:
        path = resolved("" if address.startswith("/") else dirname(page), address)
        if path.startswith("..") or kind in ("document", "label", "entry"):
            return None
        if self.tree.kind(path) == "directory":
            readme = join(path, "README.md")
            return Destination(readme if self.tree.kind(readme) else path, "found")
        # The same pages are often published too, where a link may leave out the suffix or say `.html`.
        found = self.file(path, *(path.removesuffix(".html") + suffix for suffix in PAGE_SUFFIXES))
        if not found or found.state == "found":
            return found
        names_file = path.lower().endswith((*PAGE_SUFFIXES, *IMAGE_SUFFIXES))
        if self.configuration:
            is_sure = path.lower().endswith(PAGE_SUFFIXES) and address.startswith(".")
        elif address.startswith("/"):
            is_sure = names_file and bool(self.tree.kind(path.partition("/")[0]))
        else:
            # `../../issues` leads to the forge's own pages.
            is_sure = names_file or "/" in path or ".." not in address
        return found if is_sure else Destination(path, "unsure")
