"""A menu as a tree of items, whatever file holds it."""

from collections.abc import Iterator, Mapping
from typing import Any, Protocol

from msgspec import Struct

from docsbot.pages.hypertext import Reference


class MenuItem(Struct, frozen=True, eq=False):
    """An entry, a group of items, or a group that is also an entry. The menu itself is a group."""

    start: int
    end: int
    label: str = ""
    reference: Reference | None = None
    children: "tuple[MenuItem, ...]" = ()
    properties: Mapping[str, Any] = {}
    """What else a sidebar says of the item."""

    def walk(self, *ancestors: "MenuItem") -> "Iterator[tuple[MenuItem, ...]]":
        """Each item with the groups around it, the outermost first and the item last."""
        yield (*ancestors, self)
        for child in self.children:
            yield from child.walk(*ancestors, self)

    @property
    def references(self) -> list[Reference]:
        return [trail[-1].reference for trail in self.walk() if trail[-1].reference]


class NewItem(Struct, frozen=True):
    """An item of another menu, as this one is to have it."""

    original: MenuItem
    source: str
    """The text of the other menu."""
    address: str | None
    children: "tuple[NewItem, ...]"


class MenuSyntax(Protocol):
    def read(self, text: str, /) -> MenuItem | None:
        """None if the text holds no menu that can be read."""

    def insert(self, text: str, item: NewItem, beside: MenuItem, *, is_after: bool) -> str | None:
        """The text with the item next to a sibling, or None if this menu cannot say that."""

    def remove(self, text: str, item: MenuItem) -> str: ...
