"""Runs that an author pasted as text: a probe's summary or the log of a test runner, or else their word for it."""

import re
from collections.abc import Collection, Iterable, Iterator

from docsbot.evidence.test_scan import flattened, is_distinctive
from docsbot.model.claims import Proof
from docsbot.model.messages import Message
from docsbot.pages.markup import visible_text, without_comments

SUMMARY_HEADING = "docsbot probe:"

_SUMMARY_LINE = r"(?m)^[> \t]*(passed|failed|skipped) +([\w.]+)"
_SUCCESS = r"(?m:^[> \t]*OK(?: \(.*| *)$)|\b[1-9]\d{0,9} passed\b|\bPASSED\b|\.\.\. ok\b"
_FAILURE = r"\b[1-9]\d{0,9} (?:failed|errors?)\b|\bFAILED\b|\bFAIL\b|\bERROR:? test|\.\.\. ERROR\b"
_SKIP = r"\bSKIPPED\b|\bXFAIL\b|\.\.\. (?:skipped|expected failure)"
_ALL_SKIPPED = r"\bRan (\d{1,9}) tests?\b.{0,40}\s{1,9}OK \(skipped=\1\)"
_TEST_NAME = r"(?<![A-Za-z0-9])[Tt]est\w+"
# Headings, unticked boxes and questions are the template's words, and not the author's.
_NOT_A_STATEMENT = r"(?m)^ *+(?:#{1,6} .*|[-*+] \[ \].*|.*[?？] *+$)|【[^【】\n]*+】"
_SAYS_TESTED = (
    r"已[^，。,.\n]{0,30}(?:验证|测试|自测)|(?:验证|测试|自测|用例)[均都已也全部]{0,3}(?:通过|成功)|经过?(?:验证|测试)|实测"
    r"|(?:验证|测试)结果(?:如下|[:：] *\S)|(?i:\b(?:tested|verified|validated)\b|\btests? (?:all )?pass(?:e[sd])?\b)"
)
_NOT_YET = r"[未没不无待请需应]|是否|(?i:\b(?:not|never|no|be|please|once|until|if)\b|n['’]t\b)"

_PROBED = Message("the author pasted a probe that passed on {platform}", "作者粘贴了在 {platform} 上通过的探测结果")
_LOGGED = Message("the author pasted the log of a passing test", "作者粘贴了测试通过的日志")


class PastedRuns:
    """The APIs and tests that some texts show as passing."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._probed: dict[str, str] = {}
        self._names: set[str] = set()
        self._tests: set[str] = set()
        self.says_tested = False
        """Whether the author says in words that the change was tested, which proves nothing."""
        for text in texts:
            visible = without_comments(text.replace("\r\n", "\n"))
            self.says_tested |= _says_tested(text)
            self._read_summaries(visible)
            for line in _passing_lines(visible):
                self._names.update(name.rstrip(".") for name in re.findall(r"[\w.]+", line, re.ASCII))
                self._tests.update(re.findall(_TEST_NAME, line, re.ASCII))
        self._flat_tests = flattened(" ".join(self._tests))

    def proofs(self, names: Collection[str]) -> list[Proof]:
        if platform := next((self._probed[name] for name in names if name in self._probed), None):
            return [Proof(_PROBED(platform=platform))]
        return [Proof(_LOGGED())] if self._logged(names) else []

    def _logged(self, names: Iterable[str]) -> bool:
        for name in names:
            last = name.rpartition(".")[2]
            if ("." in name and name in self._names) or f"test_{last}" in self._tests:
                return True
            if is_distinctive(last) and flattened(last) in self._flat_tests:
                return True
        return False

    def _read_summaries(self, text: str) -> None:
        for summary in text.split(SUMMARY_HEADING)[1:]:
            lines = re.findall(_SUMMARY_LINE, summary)
            platform = summary.partition("\n")[0].strip()
            self._probed |= {api: platform for outcome, api in lines if outcome == "passed"}
            # One failed dtype undoes the others, until a later summary passes.
            for api in (api for outcome, api in lines if outcome == "failed"):
                self._probed.pop(api, None)


def _says_tested(text: str) -> bool:
    clauses = re.split(r"[，。；,;\n]|\. ", re.sub(_NOT_A_STATEMENT, "", visible_text(text)))
    return any(re.search(_SAYS_TESTED, clause) and not re.search(_NOT_YET, clause) for clause in clauses)


def _passing_lines(text: str) -> Iterator[str]:
    for index, part in enumerate(re.split(r"(?m)^[> \t]*(?:```|~~~).*$", text)):
        if not re.search(_SUCCESS, part) or re.search(_ALL_SKIPPED, part):
            continue
        all_passed, is_fenced = not re.search(_FAILURE, part), index % 2 and SUMMARY_HEADING not in part
        for line in part.split("\n"):
            # Outside a fence the log is mixed with prose, in which every description names its API.
            is_log = is_fenced or re.search(rf"\bpy(?:thon|test)3? .{{0,200}}test|\w::\w|{_SUCCESS}", line)
            is_ours = re.match(_SUMMARY_LINE, line)
            if is_log and not is_ours and not re.search(_SKIP, line) and (all_passed or _passes(line)):
                yield line


def _passes(line: str) -> bool:
    return bool(re.search(_SUCCESS, line)) and not re.search(_FAILURE, line)
