"""Docusaurus sidebars, in JSON, JavaScript or TypeScript. An edit leaves the rest of the file as it is."""

import json
import re
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from docsbot.model.cache import scoped_cache
from docsbot.pages.data import string, table
from docsbot.pages.hypertext import Positions, Reference
from docsbot.pages.javascript import Expression, exported
from docsbot.site.menus.items import MenuItem, NewItem

VERSION_PREFIX = r"^version-[^/]++/"
"""Docusaurus 2 put this before each id and each sidebar's name."""

_CATEGORY_DEFAULTS = {"collapsed": True, "collapsible": True}


class SidebarSyntax(Struct, frozen=True):
    is_json: bool

    @scoped_cache(4)
    def read(self, text: str) -> MenuItem | None:
        sidebars = exported(text, is_json=self.is_json)
        if not sidebars or not isinstance(sidebars.value, dict):
            return None
        return MenuItem(0, len(text), children=tuple(_SidebarReader(text).items(sidebars)))

    def insert(self, text: str, item: NewItem, beside: MenuItem, *, is_after: bool) -> str | None:
        writer = _SidebarWriter(text, self.read(text) or beside, beside, self.is_json)
        before = text[text.rfind("\n", 0, beside.start) + 1 : beside.start]
        indent = None if before.strip() else before
        if (written := writer.item(item, indent)) is None:
            return None
        gap = " " if indent is None else f"\n{indent}"
        if not is_after:
            return f"{text[: beside.start]}{written},{gap}{text[beside.start :]}"
        # A comment at the end of the neighbour's line stays with the neighbour.
        rest = re.compile(r"([ \t]*+,)?((?:[ \t]*+//.*+)?)").match(text, beside.end)
        assert rest
        if rest[2] and indent is None:
            return f"{text[: beside.end]},{gap}{written}{text[beside.end :]}"
        return f"{text[: beside.end]},{rest[2]}{gap}{written}{',' if rest[1] else ''}{text[rest.end() :]}"

    def remove(self, text: str, item: MenuItem) -> str:
        before, after = text[: item.start], text[item.end :]
        if comma := re.match(r"\s*+,[ \t]*+", after):
            after = after[comma.end() :]
            rest_of_line = re.match(r"(?://.*+)?\n", after)
            if rest_of_line and before.rstrip(" \t").endswith("\n"):
                return before.rstrip(" \t") + after[rest_of_line.end() :]
            return before + after
        kept = before.rstrip()
        # A line comment would swallow what follows it on its line.
        return (
            before + after if "//" in kept.rpartition("\n")[2] and not self.is_json else kept.removesuffix(",") + after
        )


class _SidebarReader:
    def __init__(self, text: str) -> None:
        self._text, self._positions = text, Positions(text)

    def items(self, group: Expression) -> Iterator[MenuItem]:
        if isinstance(group.value, dict):
            for label, member in group.value.items():
                name = re.sub(VERSION_PREFIX, "", label)
                yield MenuItem(*member.outer, name, None, tuple(self.items(member)), {"key": label})
        elif isinstance(group.value, list):
            yield from map(self._item, group.value)

    def _item(self, item: Expression) -> MenuItem:
        if not isinstance(item.value, dict):
            return MenuItem(*item.outer, reference=self._reference(item))
        if "type" not in item.value:
            return MenuItem(*item.outer, children=tuple(self.items(item)), properties={"is_shorthand": True})
        properties = {key: member.data() if key != "items" else None for key, member in item.value.items()}
        link = item.value["link"].value if "link" in item.value else item.value
        names_page = isinstance(link, dict) and "id" in link and "type" in link and link["type"].value in ("doc", "ref")
        reference = self._reference(table(link)["id"]) if names_page else None
        children = tuple(self.items(item.value["items"])) if "items" in item.value else ()
        return MenuItem(*item.outer, string(properties.get("label")), reference, children, properties)

    def _reference(self, name: Expression) -> Reference | None:
        if not isinstance(name.value, str):
            return None
        written = self._text[name.start + 1 : name.end - 1]
        return Reference("entry", name.value, *self._positions.of(name.start + 1), written)


class _SidebarWriter:
    """Writes an item in the manner of the menu that receives it."""

    def __init__(self, text: str, menu: MenuItem, beside: MenuItem, is_json: bool) -> None:
        self._beside, self._is_json = beside, is_json
        self._quote = "'" if not is_json and text.count("'") > text.count('"') else '"'
        self._last_comma = "," if not is_json and re.search(r",\s*+[\]}]", text) else ""
        self._step = next(iter(re.findall(r"(?m)^([ \t]++)[^\s*]", text)), "  ")
        items = [trail[-1] for trail in menu.walk()]
        entries = [item for item in items if item.reference and not item.children]
        self._has_long_entries = bool(entries) and all(entry.properties for entry in entries)
        categories = [item.properties for item in items if item.properties.get("type") == "category"]
        self._defaults = {
            key: value for key, value in _CATEGORY_DEFAULTS.items() if categories and all(key in c for c in categories)
        }

    def item(self, item: NewItem, indent: str | None) -> str | None:
        if "key" not in self._beside.properties:
            return self._written(self._data(item), indent)
        if item.address or not item.original.label:
            return None
        prefix = self._beside.properties["key"].removesuffix(self._beside.label)
        return f"{self._key(prefix + item.original.label)}: {self._written(self._children(item), indent)}"

    def _children(self, group: NewItem) -> list[object]:
        """An object of shorthand categories within a list stands for those categories."""
        return [
            self._data(item)
            for child in group.children
            for item in (child.children if "is_shorthand" in child.original.properties else [child])
        ]

    def _data(self, item: NewItem) -> object:
        original = item.original
        known = {key: value for key, value in original.properties.items() if value is not None}
        if "is_shorthand" in known:
            return {child.original.label: self._children(child) for child in item.children}
        if not original.children:
            if item.address and known.get("type", "doc") == "doc" and known.keys() <= {"type", "id"}:
                return {"type": "doc", "id": item.address} if self._has_long_entries else item.address
            return known | ({"id": item.address} if item.address else {})
        category = {"type": "category", "label": original.label} | ({} if "key" in known else known)
        if original.reference:
            category.pop("link")
            category |= {"link": known["link"] | {"id": item.address}} if item.address else {}
        return (
            category | {k: v for k, v in self._defaults.items() if k not in category} | {"items": self._children(item)}
        )

    def _written(self, data: Any, indent: str | None) -> str:
        if not isinstance(data, dict | list):
            text = json.dumps(data, ensure_ascii=False)
            return f"'{text[1:-1]}'" if self._quote == "'" and isinstance(data, str) and "'" not in data else text
        inner = None if indent is None else indent + self._step
        if isinstance(data, dict):
            marks, parts = "{}", [f"{self._key(key)}: {self._written(value, inner)}" for key, value in data.items()]
        else:
            marks, parts = "[]", [self._written(value, inner) for value in data]
        if indent is None:
            return marks[0] + ", ".join(parts) + marks[1]
        return f"{marks[0]}\n{inner}" + f",\n{inner}".join(parts) + f"{self._last_comma}\n{indent}{marks[1]}"

    def _key(self, key: str) -> str:
        return key if key.isidentifier() and not self._is_json else self._written(key, None)
