"""One line of what `docsbot doctor` finds."""

from typing import Literal

from msgspec import Struct

from docsbot.model.messages import Message, Text, Value

DiagnosisState = Literal["ok", "warning", "problem", "unknown"]
"""A problem keeps the bot from working. A warning costs a feature, or may surprise someone."""


class Diagnosis(Struct, frozen=True):
    topic: Message
    state: DiagnosisState
    text: Text
    remedy: Text | None = None


class DiagnosisTemplate(Struct, frozen=True):
    """Calling it fills the gaps of both messages."""

    topic: Message
    state: DiagnosisState
    text: Message
    remedy: Message | None = None

    def __call__(self, **values: Value) -> Diagnosis:
        return Diagnosis(self.topic, self.state, self.text(**values), self.remedy(**values) if self.remedy else None)
