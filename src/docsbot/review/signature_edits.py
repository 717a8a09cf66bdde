"""Rewriting the parameters of a signature where it stands."""

from collections.abc import Sequence

from docsbot.model.findings import TextEdit
from docsbot.pages.rst import indent_of
from docsbot.pages.signatures import Parameter, Signature, write_parameters


def rewrite_parameters(signature: Signature, parameters: Sequence[Parameter]) -> tuple[TextEdit, ...]:
    """An edit stays within its line, so there are none where a line would be left empty, or would lose a comment."""
    lines, pieces = signature.written.split("\n"), write_parameters(parameters)
    filled = [index for index, line in enumerate(lines) if line.strip("()（） \t")] or [0]
    has_remarks = len(lines) > 1 and any("#" in line or line.endswith("\\") for line in lines)
    if has_remarks or (len(filled) > 1 and len(pieces) < len(filled)) or any("\n" in piece for piece in pieces):
        return ()
    is_one_to_a_line = len(lines) > 1 and len(filled) >= len(signature.parameters or ())
    step = 1 if is_one_to_a_line else len(pieces) // len(filled)
    start = signature.column + len(signature.name)
    edits = []
    for position, index in enumerate(filled):
        is_last, line = index == filled[-1], lines[index]
        # Below a first parameter that follows the bracket, the others line up with it.
        indent = line[: indent_of(line)] if index else " " * (start + 1)
        own = pieces[position * step : None if is_last else (position + 1) * step]
        text = (indent if index else "(") + (f",\n{indent}" if is_one_to_a_line else ", ").join(own)
        text += ")" if index == len(lines) - 1 else "," if not is_last or line.rstrip().endswith(",") else ""
        column = 0 if index else start
        if text != line:
            edits.append(TextEdit(signature.line + index, column, column + len(line), text))
    return tuple(edits)
