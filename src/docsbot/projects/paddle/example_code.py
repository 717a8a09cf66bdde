"""The Python in the examples of a mapping page. It is parsed, never run."""

import ast
import re
from textwrap import dedent

from docsbot.pages.markdown_blocks import CodeBlock
from docsbot.pages.python import parse_python
from docsbot.review.prose import HAN

LONGEST_EXAMPLE = 50_000


def parse_example(example: CodeBlock) -> ast.Module | SyntaxError | None:
    """None for an example that is not meant as a Python program, or is too long to read."""
    if example.language not in ("python", "py") or len(example.code) > LONGEST_EXAMPLE or ">>>" in example.code:
        return None
    # A line of Chinese among the code is a remark that lacks its `#`, which misleads nobody.
    lines = re.sub(rf"(?m)^[^\n#('\"]*?[{HAN}].*", "", dedent(example.code)).split("\n")
    return parse_python("\n".join(line.replace("，", ",") if has_stray_comma(line) else line for line in lines))


def has_stray_comma(line: str) -> bool:
    """Whether a full-width comma stands in code, and not in a string, a comment or a remark."""
    bare = re.sub("'[^'，]*+'|\"[^\"，]*+\"", "", line)
    return "，" in bare and bare.replace("，", "").isascii() and not re.search("[#'\"]", bare)
