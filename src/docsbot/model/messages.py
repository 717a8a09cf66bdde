"""Sentences in English and Chinese, into which text from a pull request can be quoted safely."""

import re
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

Language = Literal["en", "zh"]

LONGEST_QUOTE = 200

# Control characters drive terminals, and direction marks make text read as something else.
_INVISIBLE = r"[\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+"


class Trusted(str):
    """Text that docsbot wrote itself, which a message takes without quoting."""


class Message(Struct, frozen=True):
    """A sentence with `{named}` gaps, written as inline Markdown that also reads well in a terminal."""

    en: str
    zh: str

    def __call__(self, **values: "Value") -> "Text":
        """A string will show as a code span and a sequence as a list of them, so no caller can forget to quote."""
        return Text(self, tuple((name, _frozen(value)) for name, value in values.items()))

    def format(self, language: Language, /, **values: "Value") -> Trusted:
        """Fill and render at once, for code that writes the output."""
        return self(**values).render(language)


class Counted(Message, frozen=True):
    """A message with a `{count}`, and the English for when that is one."""

    one: str

    def of(self, count: int) -> "Text":
        return (Message(self.one, self.zh) if count == 1 else self)(count=count)


class Text(Struct, frozen=True):
    """A message with its gaps filled. It gets a language only when it is shown."""

    message: Message
    values: tuple[tuple[str, "Value"], ...] = ()

    def render(self, language: Language) -> Trusted:
        template = self.message.zh if language == "zh" else self.message.en
        values = {name: _written(value, language) for name, value in self.values}
        for name, value in values.items():
            # A Chinese template has a space after a gap because that mostly ends in code, and here it does not.
            if "\u4e00" <= value[-1:] <= "\u9fff":
                template = re.sub(rf"(?<=\{{{name}\}}) (?=[\u4e00-\u9fff])", "", template)
        return Trusted(template.format_map(values))


Value = str | int | Message | Text | Sequence["Value"]


def quote(text: str, limit: int = LONGEST_QUOTE) -> Trusted:
    """`text` as a one-line code span, in which mentions, HTML and slash commands are inert."""
    line = shortened(re.sub(_INVISIBLE, " ", text).strip().encode(errors="replace").decode(), limit)
    # Robots that search a raw comment for their HTML marker do not know about code spans.
    line = line.replace("<!--", "<! --")
    fence = "`" * (max(map(len, re.findall("`+", line)), default=0) + 1)
    padding = " " if "`" in line else ""
    return Trusted(f"{fence}{padding}{line or ' '}{padding}{fence}")


def listing(items: Sequence[Value], language: Language) -> Trusted:
    """The items, quoted unless trusted, with the language's list comma between them."""
    return Trusted(("、" if language == "zh" else ", ").join(_written(item, language) for item in items))


def sentences(*texts: Text | None) -> Text:
    """One after another, with a space between them where the language has one."""
    values = {f"sentence{number}": text for number, text in enumerate(filter(None, texts))}
    if len(values) == 1:
        return values["sentence0"]
    gaps = [f"{{{name}}}" for name in values]
    return Message(" ".join(gaps), "".join(gaps))(**values)


def first_sentence(text: Text) -> Text:
    """Of several that `sentences` joined."""
    first = dict(text.values).get("sentence0")
    return first_sentence(first) if isinstance(first, Text) else text


def as_text(value: Value) -> Text:
    return Message("{value}", "{value}")(value=value)


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def _frozen(value: Value) -> Value:
    return value if isinstance(value, str | int | Message | Text) else tuple(value)


def _written(value: Value, language: Language) -> str:
    if isinstance(value, Trusted | int):
        return str(value)
    if isinstance(value, Message | Text):
        return (value() if isinstance(value, Message) else value).render(language)
    return quote(value) if isinstance(value, str) else listing(value, language)
