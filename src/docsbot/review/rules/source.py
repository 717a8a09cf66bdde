"""Rules that hold a page to the source of the package that it describes."""

from collections.abc import Iterator

from docsbot.evidence.source.compare import SignatureDifference
from docsbot.evidence.source.definitions import Definition, MissingName
from docsbot.model.findings import Violation
from docsbot.model.messages import Message, Text, sentences
from docsbot.pages.python import defaults_differ, first_keywords
from docsbot.pages.signatures import write_parameters
from docsbot.review.context import Review
from docsbot.review.declaring_page import DeclaringPage
from docsbot.review.rule import rule, violation
from docsbot.review.signature_edits import rewrite_parameters
from docsbot.review.source import compared_declarations, declaring_pages, look_up, source_for

NOT_THERE = Message("The source has no {api}.", "源码中没有 {api}。")
SIMILAR = Message("Did you mean {similar}?", "是否应为 {similar}？")
LINK_IT = Message(
    "If a {repository} PR adds it, link that PR in the description.",
    "如果该 API 由 {repository} 的 PR 新增，请在描述中附上该 PR 的链接。",
)
NO_PACKAGE = Message(
    "The source has no package {package}, so its signatures were not checked.",
    "源码中没有 {package} 包，因此未检查其签名。",
)
IN_THE_SOURCE = Message("In {path} it is {signature}.", "{path} 中的签名为 {signature}。")
DIFFERENCES = {
    "unknown": Message("The source has no parameter {names}.", "源码中没有参数 {names}。"),
    "omitted": Message("The signature lacks {names}.", "签名缺少参数 {names}。"),
    "order": Message("The parameters are not in the source's order.", "参数顺序与源码不一致。"),
    "keyword-only": Message("{names} can only be passed by name.", "{names} 只能以关键字形式传入。"),
    "default": Message(
        "The default of {names} is {actual}, not {written}.", "源码中 {names} 的默认值是 {actual}，而不是 {written}。"
    ),
}
HAS_DEFAULT = Message("{names} has the default {actual}.", "源码中 {names} 有默认值 {actual}。")
HAS_NO_DEFAULT = Message("{names} has no default.", "源码中 {names} 没有默认值。")
NO_PARAMETER = Message("In the source, {api} has no parameter {name}.", "源码中的 {api} 没有参数 {name}。")
UNDESCRIBED = Message("The required parameter {name} is not described.", "必选参数 {name} 没有说明。")
OTHER_DEFAULT = Message(
    "In the source, the default of {name} is {actual}, not {written}.",
    "源码中 {name} 的默认值是 {actual}，而不是 {written}。",
)
MOST_DIFFERENCES = 4

_HYPOT = ".. The source has `def hypot(x, y=1)`.\n\n.. py:function:: lib."


@rule(
    "source/name",
    "warning",
    DeclaringPage,
    Message(
        "A page documents or calls something that the source does not have.", "页面描述或调用的 API 在源码中不存在。"
    ),
    bad=f"{_HYPOT}hpyot(x, y=1)\n",
    good=f"{_HYPOT}hypot(x, y=1)\n",
)
def missing_name(page: DeclaringPage) -> Iterator[Violation]:
    first_uses = {call.name: call.line for call in reversed(page.calls)}
    # An attribute is often set from outside its class.
    first_uses |= {each.api: each.signature.line for each in reversed(page.declarations) if each.kind != "attribute"}
    repository, missing = page.settings.source.repository, set()
    for written, line in sorted(first_uses.items(), key=lambda use: use[1]):
        api, found = look_up(page, written)
        # The methods of a class that is missing are no news.
        if isinstance(found, MissingName) and found.name not in missing:
            missing.add(found.name)
            similar = SIMILAR(similar=found.similar) if found.similar else None
            ask = LINK_IT(repository=repository) if repository else None
            yield Violation(line, sentences(NOT_THERE(api=api), similar, ask))


@rule(
    "source/package",
    "note",
    Review,
    Message("The source lacks a package that the pages describe.", "源码中没有页面所描述的包。"),
)
def missing_package(review: Review) -> Iterator[Violation]:
    """Silence would pass for agreement. It is said once for each package."""
    seen = set()
    for page in declaring_pages(review):
        for declaration in page.declarations:
            package, dot, _ = page.meanings(declaration.api)[0].partition(".")
            if dot and package not in seen and (source := source_for(page)) and not source.modules.exists(package):
                seen.add(package)
                yield Violation(declaration.signature.line, NO_PACKAGE(package=package), path=page.path)


@rule(
    "source/signature",
    "warning",
    DeclaringPage,
    Message(
        "A signature's parameters differ from the source's in name, order or default.",
        "签名中参数的名称、顺序或默认值与源码不一致。",
    ),
    bad=f"{_HYPOT}hypot(x, y=0)\n",
    good=f"{_HYPOT}hypot(x, y=1)\n",
)
def wrong_signature(page: DeclaringPage) -> Iterator[Violation]:
    for compared in compared_declarations(page):
        signature, comparison = compared.declaration.signature, compared.comparison
        if not comparison.differences:
            continue
        actual = f"{compared.api.rpartition('.')[2]}({', '.join(write_parameters(comparison.actual))})"
        gravest = sorted(comparison.differences, key=lambda each: each.is_minor)[:MOST_DIFFERENCES]
        message = sentences(*map(_in_words, gravest), IN_THE_SOURCE(path=compared.definition.path, signature=actual))
        # Adding a parameter that may be left out would only call for its description.
        is_needed = any(each.kind != "omitted" or not each.is_minor for each in comparison.differences)
        edits = (
            rewrite_parameters(signature, comparison.corrected)
            if is_needed and comparison.corrected is not None
            else ()
        )
        # The message tells all that the suggestion changes, but whether a difference is new is decided for each.
        for each in comparison.differences:
            for name in each.names if each.kind != "order" else [""]:
                key = repr((compared.api, each.kind, name, each.written))
                yield Violation(signature.line, message, edits, "note" if each.is_minor else None, key=key)


@rule(
    "source/parameters",
    "warning",
    DeclaringPage,
    Message("The described parameters differ from the source's.", "参数说明与源码不一致。"),
    bad=f"{_HYPOT}hypot(x, y=1)\n\n   :param x: The base.\n   :param z: The height.\n",
    good=f"{_HYPOT}hypot(x, y=1)\n\n   :param x: The base.\n   :param y: The height.\n",
)
def wrong_parameter_list(page: DeclaringPage) -> Iterator[Violation]:
    for compared in compared_declarations(page):
        signature, definition = compared.declaration.signature, compared.definition
        if definition.is_wrapped and len(page.overloads[compared.declaration.api]) > 1:
            continue  # A form that only the wrapper takes has parameters of its own.
        listed = {name: item.line for item in page.listed(compared.declaration) for name in item.names}
        known = {*(parameter.name for parameter in compared.comparison.actual), *compared.aliases}
        for name, line in listed.items():
            is_reported = page.checks_own_lists and name not in signature.names
            if not (name in known or is_reported or definition.has_room_for(name)):
                yield violation(line, NO_PARAMETER, api=compared.api, name=name)
        is_whole = len(page.overloads[compared.declaration.api]) == 1
        described = {*listed, *(compared.aliases.get(name) for name in listed)}
        for parameter in compared.comparison.actual if listed and is_whole and not page.checks_own_lists else ():
            if parameter.default is None and not parameter.stars and parameter.name not in described:
                yield violation(signature.line, UNDESCRIBED, name=parameter.name)


@rule(
    "source/default",
    "warning",
    DeclaringPage,
    Message("A default stated in prose differs from the source's.", "参数说明中的默认值与源码不一致。"),
    bad=f"{_HYPOT}hypot(x, y=1)\n\n   :param x: The base.\n   :param y: Defaults to 0.\n",
    good=f"{_HYPOT}hypot(x, y=1)\n\n   :param x: The base.\n   :param y: Defaults to 1.\n",
)
def wrong_stated_default(page: DeclaringPage) -> Iterator[Violation]:
    for compared in compared_declarations(page):
        signed = {each.name: each.default for each in compared.declaration.signature.parameters or ()}
        defaults = {each.name: each.default for each in compared.comparison.actual}
        for item in page.listed(compared.declaration):
            name, stated = item.names[0], item.stated_default
            if not (stated and (actual := defaults.get(name)) and defaults_differ(stated, actual)):
                continue
            is_reported = page.checks_own_lists and item.contradicts(signed.get(name))
            # Prose may say what a None comes to, but not where it only repeats a wrong signature.
            repeats_signature = not defaults_differ(signed.get(name) or "", stated)
            if (item.contradicts(actual) or repeats_signature) and not is_reported:
                yield violation(item.line, OTHER_DEFAULT, name=name, actual=actual, written=stated)


@rule(
    "source/keyword",
    "warning",
    DeclaringPage,
    Message(
        "An example on a mapping page passes a keyword that the source does not take.",
        "映射文档的示例传入了源码中没有的参数。",
    ),
    bad="```python\n# The source has `def hypot(x, y=1)`.\nlib.hypot(a, other=b)\n```\n",
    good="```python\n# The source has `def hypot(x, y=1)`.\nlib.hypot(a, y=b)\n```\n",
)
def unknown_keyword(page: DeclaringPage) -> Iterator[Violation]:
    for (api, name), line in first_keywords(page.calls).items():
        definition = look_up(page, api)[1]
        is_refused = isinstance(definition, Definition) and definition.takes_keyword(name) is False
        if is_refused and name not in page.aliases(api):
            yield violation(line, NO_PARAMETER, api=api, name=name)


def _in_words(difference: SignatureDifference) -> Text:
    message = DIFFERENCES[difference.kind]
    if difference.kind == "default":
        message = HAS_NO_DEFAULT if difference.actual is None else HAS_DEFAULT if not difference.written else message
    return message(names=difference.names, written=difference.written or "", actual=difference.actual or "")
