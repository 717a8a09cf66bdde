"""The little of Markdown that support pages depend on.

A Markdown library would hide what a review must see (surplus cells, rows cut off from their table) and would parse
a whole page to find the one entry that changed. The tests hold these functions to markdown-it's reading.
"""

import re
from collections import Counter
from html import unescape
from unicodedata import combining, east_asian_width

from docsbot.pages.align import align

# A code fence or a comment, after the line break before it. A fence in a quotation ends with that quotation.
_OPAQUE = (
    r"[ \t]*+(?P<quoted>>[ \t>]*+)?+(?:[-*+] +|\d+\. +)?(?s:(?P<fence>`{3,}+(?![^\n]*`)|~{3,}+).*?"
    r"(?:\n[ \t>]*+(?P=fence)[`~]*+[ \t]*+(?=\n|\Z)|(?(quoted)(?=\n(?![ \t]*+>))|(?!))|\Z)|<!--.*?(?:-->|\Z))"
)
COMMENT = r"(?s:<!--.*?(?:-->|\Z))"
SUPERSCRIPT = r"<sup>((?:(?!</?sup>).)*+)</sup>"
LINK = re.compile(r"\[((?:[^\[\]]|\[[^\[\]]*+\])*+)\]\(((?:[^()]|\([^()]*+\))*+)\)")
WORD = re.compile(r"&#?\w{1,32};|[A-Za-z0-9_\u00c0-\u024f\u0370-\u052f]+|\S")


def masked(text: str) -> str:
    """`text` with its code fences and comments blotted out, every offset and line break kept."""
    if not _may_hide_lines(text):
        return text
    return re.sub(f"\n{_OPAQUE}", lambda found: re.sub("[^\n]", "\0", found[0]), "\n" + text)[1:]


def without_comments(text: str) -> str:
    return re.sub(COMMENT, " ", text)


def visible_text(text: str) -> str:
    """What the writer of a comment says in their own voice. Code blocks, quotations and comments become NULs."""
    visible = masked(re.sub("\r\n?", "\n", text))
    return re.sub(rf"(?im){COMMENT}|(?s:<(pre|code|blockquote)\b.*?(?:</\1>|\Z))|^ {{0,3}}>.*", "\0", visible)


def is_left_open(text: str) -> bool:
    """Whether a fence or a comment would swallow a line that came next."""
    return _may_hide_lines(text) and not masked(f"{text}\nnext").endswith("next")


def line_starts(pattern: str, text: str) -> list[int]:
    """The offsets of the lines that begin with `pattern`, outside code fences and comments."""
    hidden = f"|(?P<hidden>{_OPAQUE})" if _may_hide_lines(text) else ""
    return [
        found.start()
        for found in re.finditer(f"\n(?:(?={pattern}){hidden})", "\n" + text)
        if found.lastgroup != "hidden"
    ]


def _may_hide_lines(text: str) -> bool:
    # One character is found much faster than three.
    return ("`" in text and "```" in text) or ("!" in text and "<!--" in text) or ("~" in text and "~~~" in text)


def split_row(line: str) -> tuple[list[str], str]:
    """A table row's cells, each with the pipe before it, and its closing pipe. Joined, they are the row again."""
    first, *rest = _between_pipes(line)
    pieces = [first, *(f"|{piece}" for piece in rest)]
    if len(pieces) > 1 and not pieces[0].replace(">", "").strip():
        pieces[:2] = [pieces[0] + pieces[1]]
    closing = pieces.pop() if len(pieces) > 1 and pieces[-1].strip() == "|" else ""
    return pieces, closing


def row_texts(line: str) -> list[str]:
    """What the cells of a table row hold."""
    first, *rest = _between_pipes(line.strip().lstrip("> \t"))
    pieces = [first, *rest] if first or not rest else rest
    return [piece.strip() for piece in (pieces if pieces[-1] or len(pieces) == 1 else pieces[:-1])]


def _between_pipes(line: str) -> list[str]:
    return re.split(r"(?<!\\)\|", line) if "\\|" in line else line.split("|")


def cell_text(cell: str) -> str:
    return cell.strip().lstrip("> \t").removeprefix("|").strip()


def is_delimiter_row(line: str) -> bool:
    return "-" in line and "|" in line and not line.lstrip("> \t").strip("|:- \t")


def decoded(text: str) -> str:
    """`text` with its entities replaced by the characters that they stand for."""
    if "&" not in text:
        return text
    return re.sub(r"&#?\w{1,32};", lambda entity: unescape(entity[0]), text)


def squeezed(text: str) -> str:
    """What stays the same when only spacing or entities change."""
    return "".join(decoded(text).split())


def without_punctuation(text: str) -> str:
    """Marks between digits stay, because `1.5`, `1,5` and `15` are different numbers."""
    marks = r"""[，。、；：！？,.;:!?“”‘’"'（）()]"""
    return re.sub(rf"(?<![0-9]){marks}|{marks}(?![0-9])", "", text)


def plain(text: str) -> str:
    """What a reader sees of inline Markdown, near enough to tell new wording from new formatting."""
    if "](" in text:
        text = LINK.sub(r"\1", text)
    return decoded(re.sub(r"</?[A-Za-z][^<>\n]*+>|\\(?=[^\w\s]|_)|`|\*\*", "", text)).strip()


def label_text(text: str) -> str:
    """What a reader sees of a header cell or of a name, on one line and without its footnote."""
    if text.isidentifier():
        return text
    text = re.sub(rf"{SUPERSCRIPT}|{COMMENT}|\[\^[^\][]*+\]| ?\[[#*0-9][\w-]*+\]_|[†‡¹²³⁰⁴-⁹]{{1,3}}$", "", text)
    return " ".join(plain(re.sub(r"\[([^\][]++)\]\[[^\][]*+\]", r"\1", re.sub("<br ?/?>", " ", text))).split())


def words(text: str) -> Counter[str]:
    """The words of `text`, each Chinese character and each mark counting as one."""
    return Counter(WORD.findall(decoded(text)))


def word_change(old: str, new: str) -> frozenset[tuple[str, int]]:
    """By how much each word's count rises or falls, and under "" how many words went or changed places."""
    before, after = (WORD.findall(decoded(text)) for text in (old, new))
    counts = Counter(after)
    counts.subtract(before)
    counts[""] = len(before) - len(align(before, after))
    return frozenset((word, count) for word, count in counts.items() if count)


def width(text: str) -> int:
    """The columns that `text` takes, in a terminal or above an underline."""
    if text.isascii():
        return len(text.rstrip())
    return sum(0 if combining(c) else 2 if east_asian_width(c) in "WF" else 1 for c in text.rstrip())
