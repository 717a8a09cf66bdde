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
        pieces += [
            (step.gap, step.text if step.moved is None else texts[step.moved]) for step in inserted.get(index, ())
        ]
        if index not in gone:
            pieces.append((gaps[index], text))
    keeps_its_start = not page.blocks or not (0 in gone or 0 in inserted)
    # Only the first block may lack a line break before it.
    written = [(gap if "\n" in gap or not text else "\n\n") + text for gap, text in pieces[1:]]
    return "".join([pieces[0][0] if keeps_its_start else page.gaps[0], pieces[0][1], *written])
