"""What a reviewer's words ask of the author, in English or Chinese. In doubt they ask for less, never for more."""

import re
from collections.abc import Iterable
from typing import Literal

Intent = Literal["nothing", "unclear", "work"]
"""Only `work`, which is a question, an instruction or a named fault, is concrete enough to close a pull request for."""


def _words(english: str, chinese: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{english})\b|{chinese}", re.ASCII)


_CONDITION = _words(
    r"once|after|if|when|until|unless|but|except|provided|pending|assuming|modulo|as (?:soon|long) as|apart from"
    r"|other than|aside from|subject to|with (?:a|one|two|some|minor)",
    "后|但|不过|除了|如果|只要|前提|等",
)
_CLAUSE_END = re.compile(
    r"(?<=[?？])|[.,;!:](?=\s|$)|[。，；！：\n]| - |—"
    r"|\b(?:once|after|before|when|until|but|so|and|then)\b|(?<=后)|但|不过|再",
    re.ASCII,
)
# Reviewing, deciding, merging and mending CI are not the author's to do.
_FOR_OTHERS = _words(
    r"(?:re-?)?review(?:s|ed|ing|ers?)?(?! (?:comment|feedback|suggestion|thread|note))|ptal|cc|some(?:one|body)"
    r"|any(?:one|body)|maintainers?|(?:a|another|second) (?:look|opinion|pass)(?! at (?:the|my|these) )|pair of eyes"
    r"|approv\w+|merg(?:e|ed|ing)(?! (?:conflict|main|master|in|the|these))|re-?run|wait|hold|patien\w+|bear with"
    r"|discuss\w*|decide|blocked|unrelated|flaky|not your|(?:no|don't|do not) (?:need|have to|worry)"
    r"|ci (?:pass\w*|is green)|ignore|no (?:action|rush|problems?|issues?|changes?)|nothing",
    "(?:评审|检视|审核|审查|审阅)(?!意见)|[帮麻][忙烦].{0,4}看|[请来]看[看一下]|哪位|有人|谁|合入|稍等|等待|耐心|见谅"
    "|[要先]等|讨论|无关|无需|不用|不需要|不着急|没有?问题",
)
_OPINION = _words(
    r"(?:i|we)(?: (?:think|believe|suggest|recommend|prefer|would|wonder|do not|don't)|'d)(?!.*\b(?:i|time|look)\b)"
    r"|we (?:should|need|must)|(?:can|could|should) we|let's",
    "我们?(?:觉得|认为|建议|感觉)|请.*我",
)
_OWN_WORK = _words(
    r"^(?:sorry\W+)?(?:will|let me|going to|plan(?:ning)? to|need (?:to|more time)|adding (?:this|it))"
    r"|(?<!tell )(?<!let )(?:i|we)",
    "我",
)
_REQUEST = _words(
    r"(?:please|pls|plz) \w+|\w+ please|(?:can|could|would|will) you|mind|consider"
    r"|you (?:fix|add|change|update|remove|address|resolve|rebase)"
    r"|^(?:fix|add|remove|delete|drop|use|change|update|rename|reword|move|split|rebase|squash|sign|address|resolve)",
    r"[?？]|请|麻烦|建议|能否|是否|可否|为什么|为何|吗",
)
_FAULT = _words(
    r"should(?:n't)?|must|needs?|ha(?:s|ve) to|nits?|typos?|wrong|incorrect|missing|broken|outdated|fail\w*"
    r"|conflicts?|(?:is|are) (?:fixed|added|removed|updated|resolved|addressed)|fixing|adding",
    "需要?|应该?|必须|修改|修复|改[成为一下完好]|补充|加上|删[除掉]|去掉|解决|错误|有误|不对|缺少|遗漏|漏了|失败|冲突",
)
_OWN_REPAIR = _words(r"(?:i|we)(?:'ll| will| can)(?: \w+)? (?:fix|handle|take care|sort)", "我们?[来会].{0,2}[修改]")
_THANKS = _words("thanks?|thx", "谢|辛苦")
_SMALL_TALK = _words(
    r"please|sorry|apolog\w+|welcome|nice|great|good|cool|awesome|ok(?:ay)?|ack|noted|agreed?|fyi|ping|bump\w*"
    r"|me|my|our|soon|later|shortly|today|tomorrow|\w*days?|week\w*|month|busy|vacation|queue|backlog|look\w*",
    "抱歉|欢迎|收到|好的|不错|赞|稍后|晚点|回头|尽快|[今明后][天晚]|[下本这][周月个]|周[一二三四五六日末]|节后|忙",
)


def intent_of(words: str, *, on_a_line: bool = False) -> Intent:
    """`words` are in lower case. What is written on a line of the diff is about that line, unless it says otherwise."""
    clauses = [clause.strip(" *-") for clause in _CLAUSE_END.split(words.replace("\u2019", "'"))]
    repairs = bool(_OWN_REPAIR.search(" ".join(clauses)))
    intents = {_of_clause(clause, repairs) for clause in clauses if re.search(r"\w", clause)}
    if "work" in intents:
        return "work"
    if intents != {"unclear"}:
        return "unclear" if on_a_line and "unclear" in intents and not _promises(clauses) else "nothing"
    return "work" if on_a_line else "unclear"


def approves(line: str, phrases: Iterable[str]) -> bool:
    """Whether a line in lower case starts with one of the phrases, and neither asks for more nor sets a condition."""
    rests = (re.match(rf"{re.escape(phrase.lower())}(?!\w| cancel|\s*[?？])(.*)", line, re.ASCII) for phrase in phrases)
    return any(rest and not _has_condition(rest[1]) for rest in rests)


def _has_condition(rest: str) -> bool:
    is_about_merging = re.search("merg|合入|合并", rest)
    return intent_of(rest) == "work" or bool(_CONDITION.search(rest) and not is_about_merging)


def _promises(clauses: Iterable[str]) -> bool:
    return any(_FOR_OTHERS.search(clause) or _OWN_WORK.search(clause) for clause in clauses)


def _of_clause(clause: str, repairs: bool) -> Intent:
    """`repairs` says that the reviewer has offered to mend what they found."""
    if _FOR_OTHERS.search(clause):
        return "nothing"
    if _OPINION.search(clause):
        return "work"
    if _OWN_WORK.search(clause):
        return "nothing"
    if _REQUEST.search(clause):
        return "work"
    if repairs or _THANKS.search(clause):
        return "nothing"
    return "work" if _FAULT.search(clause) else "nothing" if _SMALL_TALK.search(clause) else "unclear"
