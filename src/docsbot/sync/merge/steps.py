"""The steps that give a page an edit, and taking them."""

from collections.abc import Sequence

from msgspec import Struct

from docsbot.pages.page import Page


class Replace(Struct, frozen=True):
    index: int
    text: str


class Delete(Struct, frozen=True):
    index: int


class Insert(Struct, frozen=True):
    """Put new text, or the target's own block with the index `moved`, before the block at `index`."""

    index: int
    gap: str
    text: str = ""
    moved: int | None = None


class Respace(Struct, frozen=True):
    index: int
    gap: str


Step = Replace | Delete | Insert | Respace


def apply_steps(page: Page, steps: Sequence[Step]) -> str:
    """The page's text after the steps. Every other byte stays."""
    texts = [*(block.text for block in page.blocks), ""]
    gaps = list(page.gaps)
    inserted: dict[int, list[Insert]] = {}
    for step in steps:
        if isinstance(step, Replace):
            texts[step.index] = step.text
        elif isinstance(step, Respace):
            gaps[step.index] = step.gap
        elif isinstance(step, Insert):
            inserted.setdefault(step.index, []).append(step)
    gone = {step.index for step in steps if isinstance(step, Delete)}
    gone |= {step.moved for step in steps if isinstance(step, Insert) and step.moved is not None}
    pieces: list[tuple[str, str]] = []
    for index, text in enumerate(texts):
        for step in inserted.get(index, ()):
            # Only the page's first block, and the rows of an HTML table, may lack a line break before them.
            is_in_html = any(block.syntax == "html" for block in page.blocks[max(index - 1, 0) : index + 1])
            gap = step.gap if "\n" in step.gap or is_in_html else "\n\n"
            pieces.append((gap, step.text if step.moved is None else texts[step.moved]))
        if index not in gone:
            is_pushed_down = index == 0 and pieces and text and "\n" not in gaps[0]
            pieces.append(("\n\n" if is_pushed_down else gaps[index], text))
    if 0 in gone or 0 in inserted:
        pieces[0] = page.gaps[0] if page.blocks else inserted[0][0].gap, pieces[0][1]
    return "".join(gap + text for gap, text in pieces)
