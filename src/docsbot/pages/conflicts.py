"""The markers that an unfinished merge leaves in a page."""

import re


def conflict_lines(text: str) -> list[int]:
    """The line on which each conflict starts, or ends if its start is gone."""
    if "<" * 7 not in text and ">" * 7 not in text:
        return []
    lines, is_open = [], False
    for number, line in enumerate(text.split("\n"), 1):
        if re.match(r"[ |]*(?:<{7}|>{7})(?![<>])(?: |$)", line):
            opens = "<" * 7 in line
            lines += [number] * (opens or not is_open)
            is_open = opens
    return lines
