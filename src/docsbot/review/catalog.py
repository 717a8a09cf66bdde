"""Every module of rules. A review imports only those that it has a use for."""

from collections.abc import Callable, Iterable
from importlib import import_module
from typing import TypeVar

from docsbot.model.cache import scoped_cache
from docsbot.model.errors import DocsbotError, nearest
from docsbot.model.settings import SETTINGS_FILE, Settings
from docsbot.review.context import Review
from docsbot.review.rule import Rule

T = TypeVar("T")


def _always(_: Review) -> bool:
    return True


def _has_docs(review: Review) -> bool:
    return review.settings.has_docs


def _has_versions(review: Review) -> bool:
    return any(review.site.head.sets)


def _may_be_outdated(review: Review) -> bool:
    return review.change.tip is not review.change.base or review.inputs.default_branch is not None


def _has_styled_pages(review: Review) -> bool:
    return any(map(review.settings.review.covers, review.paths))


def _has_source(review: Review) -> bool:
    return review.inputs.source is not None


def _has_api_pages(review: Review) -> bool:
    return bool(review.settings.review.api) and _has_styled_pages(review)


def _has_mapping_pages(review: Review) -> bool:
    style = review.settings.review.mapping
    return style is not None and any(map(style.api_of, review.paths))


# Where two fixes overlap, that of the earlier rule is offered.
_MODULES: dict[str, Callable[[Review], bool]] = {
    "review.rules.outdated": _may_be_outdated,
    **{
        f"review.rules.{name}": _has_versions
        for name in ("mirror", "support", "support_form", "support_tables", "support_losses")
    },
    "review.rules.links_versions": _has_versions,
    "review.rules.links": _has_docs,
    **{f"review.rules.{name}": _always for name in ("evidence", "files")},
    "review.rules.source": _has_source,
    "projects.paddle.source_conventions": _has_source,
    **{
        f"projects.paddle.rules.api_{name}": _has_api_pages
        for name in ("names", "signatures", "parameters", "examples")
    },
    **{f"review.rules.rst_{name}": _has_styled_pages for name in ("references", "labels", "markup", "blocks")},
    **{
        f"projects.paddle.rules.mapping_{name}": _has_mapping_pages
        for name in ("titles", "names", "links", "tables", "examples", "index", "evidence")
    },
    "review.rules.text": _has_styled_pages,
}


def all_rules() -> list[Rule]:
    return _defined(Rule, _MODULES)


def loaded(kind: type[T], review: Review) -> list[T]:
    """The rules, or the other values of this kind, in the modules that the review has a use for."""
    return _defined(kind, _needed_modules(review))


@scoped_cache(2)
def _needed_modules(review: Review) -> list[str]:
    answers = {is_needed: is_needed(review) for is_needed in set(_MODULES.values())}
    return [module for module, is_needed in _MODULES.items() if answers[is_needed]]


def active_rules(review: Review) -> list[Rule]:
    rules, severities = loaded(Rule, review), review.settings.rules
    if not severities.keys() <= {rule.id for rule in rules}:
        require_known_rules(review.settings)
    return [rule for rule in rules if severities.get(rule.id) != "off"]


def require_known_rules(settings: Settings) -> None:
    known = [rule.id for rule in all_rules()] if settings.rules else []
    for name in settings.rules:
        if name not in known:
            raise DocsbotError(f"{SETTINGS_FILE}: there is no rule `{name}`; the nearest is `{nearest(name, known)}`")


def _defined(kind: type[T], modules: Iterable[str]) -> list[T]:
    values = (value for module in modules for value in vars(import_module(f"docsbot.{module}")).values())
    return list(dict.fromkeys(value for value in values if isinstance(value, kind)))
