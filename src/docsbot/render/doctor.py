"""What `docsbot doctor` found, a line for each check."""

from collections import Counter
from collections.abc import Sequence

from docsbot.model.diagnosis import Diagnosis, DiagnosisState
from docsbot.model.messages import Language, Message, sentences

MARKS: dict[DiagnosisState, str] = {"ok": "✓", "warning": "!", "problem": "✗", "unknown": "?"}

LINE = Message("{topic}: {text}", "{topic}：{text}")
TALLY = Message(
    "Problems: {problem}. Warnings: {warning}. Could not tell: {unknown}.",
    "问题 {problem} 个，警告 {warning} 个，无法判断 {unknown} 个。",
)


def doctor_lines(found: Sequence[Diagnosis], language: Language) -> list[str]:
    counts = Counter(diagnosis.state for diagnosis in found)
    return [
        *(
            f"{MARKS[one.state]} {LINE.format(language, topic=one.topic, text=sentences(one.text, one.remedy))}"
            for one in found
        ),
        TALLY.format(language, **{state: counts[state] for state in MARKS}),
    ]
