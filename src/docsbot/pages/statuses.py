"""Writing what each hardware supports, in the words and marks of a status that is on the page already."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from unicodedata import category

from docsbot.pages.blocks import Block
from docsbot.pages.entries import Entry, split_fields
from docsbot.pages.markup import cell_text, decoded, is_delimiter_row, plain, split_row
from docsbot.pages.rows import as_markdown
from docsbot.pages.vocabulary import CLAUSE_BREAK, SupportStatus, Vocabulary


def write_status(entry: Entry, role: str, model: Block, vocabulary: Vocabulary, neighbours: Iterable[Block]) -> str:
    """The value of one status field. `model` is the entry's own block, or else a neighbour."""
    like, is_own = split_fields(model, vocabulary)[role].value, entry.name == model.name
    column = role.partition(" ")[2] or None
    wanted = {name: answer for name, answer in entry.support.items() if column in (None, name)}
    limits = {name: limit for name, limit in entry.limits.items() if name in wanted}
    said = vocabulary.status(as_markdown(like, model.syntax), column)
    if is_own and (said.support, said.limits) == (wanted, limits):
        return like
    if any(map(is_delimiter_row, like.split("\n"))):
        return _table(wanted, like, vocabulary, is_own)
    others = (split_fields(block, vocabulary).get(role) for block in neighbours if block.kind == model.kind)
    wordings = _wordings(wanted, decoded(like.strip()), model.kind == "row", vocabulary)
    limited = (word for limit in set(limits.values()) for word in getattr(vocabulary.settings, limit))
    texts = chain([like], (other.value for other in others if other), limited, wordings)
    meant = SupportStatus(wanted, (), limits=limits)
    fits = (text.strip() for text in texts if "\n" not in text and vocabulary.status(text.strip(), column) == meant)
    return padded(next(fits, ""), like)


def padded(text: str, like: str) -> str:
    """`text` with the spaces around `like`. A cell that was filled out to its column's width keeps that width."""
    lead = " " * like.startswith(" ")
    return f"{lead}{text} ".ljust(len(like) * like.endswith("  ")) if like.endswith(" ") else lead + text


def _table(wanted: Mapping[str, bool], like: str, vocabulary: Vocabulary, is_own: bool) -> str:
    """A table of hardware, in which only the rows whose answer changes are touched."""
    lines = like.split("\n")
    start = next(index for index, line in enumerate(lines) if is_delimiter_row(line)) + 1
    end = next((index for index in range(start, len(lines)) if "|" not in lines[index]), len(lines))
    rows = {name: line for line in lines[start:end] for name in vocabulary.status(line).support}
    if len(rows) != end - start or not rows:
        return like
    written = []
    for name in (name for name in {**rows, **wanted} if name in wanted):
        (label, mark, *rest), closing = split_row(rows.get(name, lines[end - 1]))
        if name not in rows:
            label = label.replace(plain(cell_text(label)), name)
        if vocabulary.status(label + mark + closing).support != {name: wanted[name]}:
            mark = "|" + padded(_word(wanted[name], cell_text(mark), vocabulary), mark[1:])
        written.append("".join([label, mark, *rest, closing]))
    above = lines[:start] if is_own else ["", "", *lines[start - 2 : start]]
    return "\n".join([*above, *written, *lines[end:] * is_own])


def _wordings(wanted: Mapping[str, bool], like: str, in_row: bool, vocabulary: Vocabulary) -> Iterator[str]:
    """Ways to say it in one line, plainest first: one word, a word with exceptions, a word for each hardware."""
    first = re.split(CLAUSE_BREAK, like)[0].rpartition("：")[2]
    words = {answer: _word(answer, first, vocabulary) for answer in (True, False)}
    yield from words.values()
    is_english = words[True].isascii() and like.isascii()
    between = "<br>" if in_row else ", " if is_english else "，"
    spelt = {kind.name: _alike((kind.name, *kind.aliases), is_english) for kind in vocabulary.settings.hardware}
    if negation := _alike(vocabulary.settings.negations, is_english):
        lacking = "/".join(spelt.get(name, name) for name, answer in wanted.items() if not answer)
        yield words[True] + between + negation + " " * is_english + lacking
    colon = ": " if is_english else "："
    yield between.join(spelt.get(name, name) + colon + words[answer] for name, answer in wanted.items())


def _word(answer: bool, like: str, vocabulary: Vocabulary) -> str:
    """A mark answers a mark, and a Chinese word a Chinese word."""
    words = vocabulary.settings.supported if answer else vocabulary.settings.unsupported
    kind = category((plain(like) or " ")[0])
    return min(words, key=lambda word: category((word or " ")[0]) != kind, default="")


def _alike(phrases: Sequence[str], is_english: bool) -> str:
    return min(phrases, key=lambda phrase: phrase.isascii() != is_english, default="")
