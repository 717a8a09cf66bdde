"""Findings, and the rules that raise them."""

from typing import Literal, get_args

from msgspec import Struct

from docsbot.model.messages import Message

Severity = Literal["error", "warning", "note"]
GRAVEST_FIRST: tuple[Severity, ...] = get_args(Severity)


class Finding(Struct, frozen=True, kw_only=True):
    rule: str
    severity: Severity
    path: str
    line: int
    end_line: int
    api: str | None = None
    target: str | None = None
    """The other version's page that lags or differs."""
    suggestion: str | None = None
    """Replaces the lines from `line` to `end_line`."""
    message: str
    """From `Message.format`, so that it is safe to write into Markdown."""


class Rule(Struct, frozen=True):
    """A kind of finding, as `docsbot rules` lists it and as settings name it."""

    id: str
    severity: Severity
    about: Message
    bad: str = ""
    good: str = ""

    def finding(
        self,
        message: str,
        path: str,
        line: int = 1,
        end_line: int | None = None,
        *,
        api: str | None = None,
        target: str | None = None,
        suggestion: str | None = None,
        severity: Severity | None = None,
    ) -> Finding:
        return Finding(
            rule=self.id,
            severity=severity or self.severity,
            path=path,
            line=line,
            end_line=end_line or line,
            api=api,
            target=target,
            suggestion=suggestion,
            message=str(message),
        )
