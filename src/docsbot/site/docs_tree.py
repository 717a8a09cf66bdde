"""What the rules look up beyond the page that they are reading."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from urllib.parse import unquote

from docsbot.model.paths import PAGE_SUFFIXES, join
from docsbot.model.settings import Settings
from docsbot.model.tree import Tree
from docsbot.pages.rst import label_in

_SPHINX_LABELS = ("genindex", "modindex", "py-modindex", "search")
_LONGEST_FILE_NAME = 255
_TITLE_REFERENCE = re.compile(r"#([^\s#)>\"'`]++)|`([^`<]++)`_|<([^<>]+)_?>`|:ref:`(?:[^`<:]++:)?([^`<]++)`")


class DocsTree:
    """The docs on one side of a change."""

    def __init__(self, files: Tree, settings: Settings) -> None:
        self.files = files
        self.settings = settings.review
        self.version_links = settings.versions.links
        self._texts: dict[str, str] = {}
        self._labels: dict[str, dict[str, str]] = {}

    def text(self, path: str) -> str:
        if path not in self._texts:
            self._texts[path] = self.files.text_or_empty(path)
        return self._texts[path]

    @cached_property
    def _marked_lines(self) -> list[tuple[str, int, str]]:
        """The lines that may define a label or refer to one. Finding them means reading every page."""
        return self.files.grep(r"\.\. +_|:name:|:ref:", f"{self.settings.root or '.'}/*.rst")

    @cached_property
    def _definitions(self) -> list[str]:
        return [label for _, _, line in self._marked_lines if (label := label_in(line))]

    @cached_property
    def labels(self) -> dict[str, str]:
        """Each label as it is written, by its lower case, since Sphinx ignores case."""
        return {label.lower(): label for label in (*_SPHINX_LABELS, *self._definitions)}

    def defines(self, label: str) -> bool:
        """Nearly every label spells the path of its page, which saves reading all the others."""
        style = self.settings.api
        if style and label.startswith(style.label_prefix):
            paths = self._pages_spelled(style.dir, label.removeprefix(style.label_prefix) + style.suffix)
            if any(label.lower() in self.labels_on(path) for path in paths):
                return True
        return label.lower() in self.labels

    def labels_on(self, path: str) -> dict[str, str]:
        if path not in self._labels:
            labels = filter(None, map(label_in, self.text(path).split("\n")))
            self._labels[path] = {label.lower(): label for label in labels}
        return self._labels[path]

    def _pages_spelled(self, folder: str, spelling: str) -> Iterator[str]:
        """The files below `folder` whose path reads so with `_` for `/`."""
        children = self.files.children(folder)
        if spelling in children:
            yield f"{folder}/{spelling}"
        for gap in re.finditer("_", spelling[:_LONGEST_FILE_NAME]):
            if children.get(name := spelling[: gap.start()]) == "directory":
                yield from self._pages_spelled(f"{folder}/{name}", spelling[gap.end() :])

    @cached_property
    def mentions(self) -> dict[str, set[str]]:
        """The pages on which each word, in lower case, might be the target of a `:ref:`."""
        pages = defaultdict(set)
        for path, _, line in self._marked_lines:
            for word in re.findall(r"[`<]([^`<>]++)(?=[`>])", line.lower()) if ":ref:" in line else ():
                pages[word.strip()].add(path)
        return dict(pages)

    def depends_on(self, label: str) -> bool:
        """Whether taking away one definition of the label would break a reference."""
        label = label.lower()
        return label in self.mentions and sum(known.lower() == label for known in self._definitions) == 1

    @cached_property
    def has_default_role(self) -> bool:
        """Whether Sphinx's settings give single backticks a meaning."""
        return bool(re.search(r"(?m)^default_role *=", self.text(join(self.settings.root, "conf.py"))))

    @cached_property
    def _referenced_titles(self) -> set[str]:
        lines = (
            line for _, _, line in self.files.grep("[^ #]#[^ #]|`_|:ref:", *(f"*{suffix}" for suffix in PAGE_SUFFIXES))
        )
        names = [name for line in lines for found in _TITLE_REFERENCE.findall(line) for name in found if name]
        return {_letters(re.sub(r"-\d+$", "", name)) for name in names} | {_letters(name) for name in names}

    def refers_to_title(self, title: str) -> bool:
        """Whether some link may lead to a heading of this title, on any page, however its anchor is spelt."""
        return _letters(title) in self._referenced_titles

    def api_page(self, api: str) -> str | None:
        if not (style := self.settings.api):
            return None
        paths = (f"{style.dir}/{api.replace('.', '/')}{case}{style.suffix}" for case in ("", style.case_suffix))
        return next((path for path in paths if self.files.kind(path) == "file"), None)

    def api_url(self, api: str) -> str | None:
        """Where the published site has this API's page."""
        path = self.api_page(api)
        if not (path and self.settings.api and self.settings.api.url):
            return None
        return self.settings.api.url.replace("{page}", path.removeprefix(f"{self.settings.root}/").rpartition(".")[0])

    @cached_property
    def paths_by_name(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path in self.files.files(self.settings.root):
            paths[path.rpartition("/")[2]].append(path)
        return dict(paths)

    @cached_property
    def mapped_apis(self) -> set[str | None]:
        style = self.settings.mapping
        return {style.api_of(path) for top in style.dirs for path in self.files.files(top)} if style else set()


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", unquote(name)).casefold()
