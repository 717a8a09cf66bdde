"""Adding entries to a target that writes its entries another way, such as sections for the source's rows."""

from docsbot.pages.blocks import closer_key, entry_key
from docsbot.pages.layouts import write_entry
from docsbot.pages.page import Page
from docsbot.sync.merge.inputs import MergeInputs
from docsbot.sync.merge.placement import is_same_table, window
from docsbot.sync.merge.steps import Insert


def insert_in_other_layout(inputs: MergeInputs, run: range) -> dict[int, list[Insert]]:
    """The steps for each new entry, in the style of its neighbour. Nothing unless all can be placed and written."""
    source, target = inputs.source_after, inputs.target_after
    if not (found := _neighbour(inputs, run)):
        return {}
    near, index = found
    member = next((k for k in target.entry_indexes if target.blocks[k].kind == "member"), None)
    steps: dict[int, list[Insert]] = {}
    last: list[Insert] = []
    new_class, closers = "", 0
    for j in (j for j in run if source.blocks[j].is_entry):
        block = source.blocks[j]
        owner = block.owner or (block.name.rpartition(".")[0] if block.kind == "row" and member is not None else "")
        like, at, closing = near, index, []
        if target.blocks[near].kind == "row":
            # A layout writes only the columns that it understands, so it would leave any other one empty.
            if any(role.startswith("column") for role in set(block.columns) & set(target.blocks[near].columns)):
                return {}
        elif member is not None and owner and owner == new_class:
            like, at, closing = member, last[0].index, [last.pop() for _ in range(closers)]
        elif member is not None and (inside := _class_blocks(target, owner)):
            like, at = member, index if inside.start < index <= inside.stop else inside.stop
        elif block.owner:
            return {}
        else:
            inside = _class_blocks(target, target.blocks[near].owner or target.blocks[near].name)
            like, name = inside.start, target.blocks[inside.start].name
            ends = target.named.get(closer_key(name), [])[:1]
            at = like if index <= like else max([inside.stop, *(k + 1 for k in ends)])
            closing = [Insert(at, target.gaps[k], target.blocks[k].text) for k in ends]
            new_class, closers = block.name, len(closing)
        if (text := write_entry(source.entry(j), target.blocks[like], inputs.vocabulary, target.blocks)) is None:
            return {}
        steps[j] = last = [Insert(at, target.gaps[like], text), *closing]
    return steps


def _neighbour(inputs: MergeInputs, run: range) -> tuple[int, int] | None:
    """The target's entry beside which the new ones go, if it is written another way, and the index for them."""
    source, target, place = inputs.source_after, inputs.target_after, window(inputs, run)
    if not all(source.blocks[j].name and j not in inputs.source_map.moved for j in run):
        return None
    sides = (place.start - 1, place.start, place.skipped_before), (place.stop, place.stop, place.skipped_after)
    for near, index, skipped in sides:
        if 0 <= near < len(target.blocks) and target.blocks[near].name and all(source.blocks[j].name for j in skipped):
            differs = not inputs.share_a_layout or not is_same_table(target.blocks[near], source.blocks[run.start])
            return (near, index) if differs else None
    return None


def _class_blocks(page: Page, name: str) -> range:
    """A section and its members, or nothing if the page has no such section."""
    starts = [k for k in page.named.get(entry_key(name), []) if page.blocks[k].kind == "section"]
    return range(starts[0], max([starts[0], *page.members.get(name, [])]) + 1) if starts else range(0)
