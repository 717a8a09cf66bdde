"""Which APIs the tests written in a pull request use, as far as reading their text can tell.

The text may be a few hunks of a diff, so it cannot be parsed. What is found here is never more than `linked`.
"""

import re
from collections.abc import Container, Iterator

from docsbot.evidence.inputs import ChangedTest
from docsbot.git import Change
from docsbot.model.errors import UnreadableFileError
from docsbot.model.settings.evidence import EvidenceSettings

MAX_TEST_FILES = 300

_IMPORT = r"(?m)^[ \t]*(?:from ([\w.]+) )?import (\([\w\s,]*\)|[\w., ]+)"
_COMMENT_OR_STRING = r"""(?s:\"\"\".*?\"\"\"|\'\'\'.*?\'\'\')|"(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|#.*"""
_ARGUMENTS = r"\((?:[^()]|\((?:[^()]|\([^()]*+\))*+\))*+\)"
_RAISES_CALL = rf"(?:assertRaises|\braises)\w{{0,30}}(?:{_ARGUMENTS}|\(.*)"
_RAISES_BLOCK = r"(?m)^([ \t]*+)with .*raises\(\).*\n(?:\1[ \t].*\n|\n)*"
_SWITCHED_OFF = r"@(?:unittest\.|pytest\.mark\.)?(?:skip|xfail|expectedFailure)\b"


def changed_tests(change: Change, settings: EvidenceSettings) -> tuple[ChangedTest, ...]:
    """The functions that a change adds to test files or edits there. A test left as it was is not its evidence."""
    tests = []
    files = [file for file in change.files if file.status != "deleted" and settings.is_test(file.path)][:MAX_TEST_FILES]
    for tree in (change.base, change.head):
        tree.prefetch(file.path for file in files)
    for file in files:
        try:
            old, new = change.base.text(file.path) or "", change.head.text(file.path) or ""
        except UnreadableFileError:
            continue  # Test data, perhaps. A claim that rested on it is reported as having no test.
        before = set(_blocks(old))
        code = "".join(block for block in _blocks(new) if block not in before)
        imports = "\n".join(match[0] for match in re.finditer(_IMPORT, re.sub("#.*", "", _without_diff_marks(new))))
        tests.append(ChangedTest(file.path, code, imports))
    return tuple(tests)


class UsedNames:
    """The names that one changed test uses in code that is expected to run and succeed."""

    def __init__(self, test: ChangedTest, implicit_classes: Container[str]) -> None:
        self._implicit_classes = implicit_classes
        source = _without_diff_marks(test.code)
        live = "".join(_live_blocks(source))
        code = re.sub(_RAISES_BLOCK, "", re.sub(_RAISES_CALL, "raises()", re.sub(_COMMENT_OR_STRING, " ", live)))
        imported = dict(_imports(f"{test.imports}\n{code}"))
        markers = re.findall(rf"mark\.docsbot({_ARGUMENTS})", live)
        self._names = {name for marker in markers for name in re.findall(r"[\w.]+", marker)}
        self._attributes: set[str] = set()
        self._endings: set[str] = set()
        for reference in set(re.findall(r"\.?[A-Za-z_][\w.]{0,300}", re.sub(_IMPORT, "", code), re.ASCII)):
            self._note(reference, imported)
        self._context = flattened(f"{test.path} {test.imports} {live}")
        # A patch that switches an upstream test on for a device shows the test's name and little of its body.
        patched = test.path.endswith((".patch", ".diff"))
        self._patched_tests = "_ ".join(re.findall(r"def test(_\w+)", live)) + "_" if patched else ""

    def _note(self, reference: str, imported: dict[str, str]) -> None:
        head, *rest = reference.split(".")
        parts = [*imported.get(head, head).split("."), *rest]
        self._names.update(".".join(parts[:length]) for length in range(1, len(parts) + 1))
        if head in imported or not rest:
            self._endings.update(parts)
        else:
            self._attributes.update(rest)

    def uses(self, api: str) -> bool:
        path, _, last = api.rpartition(".")
        owner = path.rpartition(".")[2]
        distinctive = is_distinctive(last)
        if api in self._names or (distinctive and f"_{last}_" in self._patched_tests):
            return True
        if owner.lstrip("_")[:1].isupper():
            has_instance = owner in self._implicit_classes or flattened(owner) in self._context
            return (has_instance and last in self._attributes) or {owner, last} <= self._endings
        return distinctive and last in self._endings


def is_distinctive(last_part: str) -> bool:
    """Whether the end of a dotted name is enough to know an API by. A short one is often a plain word."""
    return len(last_part) >= 10 or "_" in last_part.strip("_") or (len(last_part) > 3 and not last_part.islower())


def _live_blocks(text: str) -> Iterator[str]:
    """Yields the blocks that are not skipped by a decorator of their own or of their class."""
    outer_is_off = False
    for block in _blocks(text):
        is_off = bool(re.search(_SWITCHED_OFF, block))
        if not block.startswith((" ", "\t")):
            outer_is_off = is_off
        if not (is_off or outer_is_off):
            yield block


def _blocks(text: str) -> Iterator[str]:
    """The text cut before each function or class with its decorators, and before each hunk."""
    block: list[str] = []
    decorated = False
    for line in text.split("\n"):
        start = line.lstrip()
        if start.startswith(("@", "def ", "async def ", "class ")):
            if not decorated or line.startswith("@@"):
                yield "\n".join(block).rstrip() + "\n"
                block = []
            decorated = start.startswith("@") and not line.startswith("@@")
        block.append(line)
    yield "\n".join(block).rstrip() + "\n"


def _without_diff_marks(text: str) -> str:
    """Keeps the lines that a diff leaves in place. The diff of a patch file has two columns of marks."""
    text = text.replace("\r\n", "\n")
    for _ in range(2):
        if re.search(r"(?m)^@@ -\d", text):
            # After a hunk's numbers, git names the function that the hunk is in.
            text = re.sub(r"(?m)^(?:-.*\n?|\+\+\+ .*\n|[+ ]|@@ -[\d,]+ \+[\d,]+ @@ ?)", "", text)
    return text


def _imports(code: str) -> Iterator[tuple[str, str]]:
    """Each name that an import binds, and the full name that it stands for."""
    for module, names in re.findall(_IMPORT, code):
        for words in (name.split() for name in names.strip("()").split(",")):
            if words:
                full = f"{module}.{words[0]}" if module else words[0]
                yield (words[-1], full) if module or len(words) > 1 else (full.split(".")[0],) * 2


def flattened(text: str) -> str:
    """Spells `ShapeEnv` and `shape_env` alike."""
    return text.lower().replace("_", "")
