"""Every rule that docsbot has, and the settings that adjust them."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from docsbot.git import Change
from docsbot.model.errors import DocsbotError, nearest
from docsbot.model.findings import Finding, Rule
from docsbot.model.messages import Language, Message
from docsbot.model.settings import SETTINGS_FILE, Settings
from docsbot.model.settings.loading import load_settings
from docsbot.review import claims as evidence
from docsbot.review.rules import mirror as mirror
from docsbot.review.rules import review as page_rules
from docsbot.review.rules.support import support_rules

INVALID_SETTINGS = Rule(
    "settings/invalid",
    "error",
    Message("The change leaves docsbot's settings unusable.", "本次变更使 docsbot 的配置无法使用。"),
    bad="langauge: zh",
    good="language: zh",
)
_INVALID = Message(
    "Once merged, these settings would stop every check: {problem}", "该配置合入后将导致所有检查无法运行：{problem}"
)


def all_rules() -> list[Rule]:
    """Each family together."""
    families = [rule.id.partition("/")[0] for rule in _rules()]
    return sorted(_rules(), key=lambda rule: families.index(rule.id.partition("/")[0]))


def adjusted(findings: Iterable[Finding], settings: Settings) -> list[Finding]:
    """The findings with the severities that the settings give, less those of rules that are off."""
    _require_known_rules(settings)
    kept = []
    for finding in findings:
        severity = settings.rules.get(finding.rule, finding.severity)
        if severity != "off":
            kept.append(replace(finding, severity=severity))
    return kept


def settings_findings(change: Change, language: Language) -> Iterator[Finding]:
    """Proposed settings are only tried for faults. They take effect once they are merged."""
    if any(file.path == SETTINGS_FILE for file in change.files):
        try:
            _require_known_rules(load_settings(change.head.text(SETTINGS_FILE)))
        except DocsbotError as error:
            yield INVALID_SETTINGS.finding(_INVALID.format(language, problem=str(error)), SETTINGS_FILE)


def _rules() -> Iterator[Rule]:
    """One by one, because the later rules are imported only if someone reads that far."""
    yield from (*mirror.RULES, *evidence.all_rules(), *support_rules(), INVALID_SETTINGS)
    yield from page_rules.all_rules()
    from docsbot.review.rules import outdated as stranding

    yield from stranding.RULES


def _require_known_rules(settings: Settings) -> None:
    for name in settings.rules:
        if not any(rule.id == name for rule in _rules()):
            known = nearest(name, (rule.id for rule in _rules()))
            raise DocsbotError(f"{SETTINGS_FILE}: there is no rule `{name}`; the nearest is `{known}`")
