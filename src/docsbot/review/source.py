"""Setting each page's declarations beside the package's source."""

from collections.abc import Iterator, Mapping

from msgspec import Struct, structs

from docsbot.evidence.source.compare import SignatureComparison, SignatureDifference, compare_signature
from docsbot.evidence.source.definitions import Definition, MissingName
from docsbot.evidence.source.modules import ModuleFinder
from docsbot.evidence.source.package import Conventions, PackageSource
from docsbot.model.cache import scoped_cache
from docsbot.model.errors import DocsbotError
from docsbot.pages.declarations import Declaration
from docsbot.review.catalog import loaded
from docsbot.review.context import Review
from docsbot.review.declaring_page import DeclaringPage
from docsbot.review.opening import open_pages


class ComparedDeclaration(Struct, frozen=True):
    api: str
    declaration: Declaration
    definition: Definition
    aliases: Mapping[str, str]
    comparison: SignatureComparison


def declaring_pages(review: Review) -> list[DeclaringPage]:
    return [page for page in open_pages(review) if isinstance(page, DeclaringPage)]


def source_for(page: DeclaringPage) -> PackageSource | None:
    """None without a source, and in the docs of an older version, which describe other code."""
    review = page.review
    is_current = not page.version or page.is_base or any(page.version in each[-1:] for each in review.site.head.sets)
    return _package_source(review) if is_current else None


def look_up(page: DeclaringPage, api: str) -> tuple[str, Definition | MissingName | None]:
    """The API that the page means by this name, and what the source has for it."""
    source = source_for(page)
    found = [(name, source.find(name)) for name in page.meanings(api) if source]
    # A name is missing only if every meaning of it is.
    return min(found, key=lambda each: (not isinstance(each[1], Definition), bool(each[1])), default=(api, None))


@scoped_cache(4)
def compared_declarations(page: DeclaringPage) -> list[ComparedDeclaration]:
    return [compared for written in page.overloads for compared in _compare(page, written)]


def _compare(page: DeclaringPage, written: str) -> Iterator[ComparedDeclaration]:
    api, definition = look_up(page, written)
    declarations = [each for each in page.overloads[written] if each.shows_parameters]
    if not (declarations and isinstance(definition, Definition)):
        return
    aliases = {**page.aliases(written), **definition.aliases}
    source = source_for(page)
    may_be_called_otherwise = definition.is_wrapped and not (source and source.conventions.decorators_keep_parameters)
    for declaration in declarations:
        comparison = compare_signature(declaration.signature, definition, aliases, page.settings.source.may_omit)
        if len(declarations) > len(definition.overloads):
            sure = tuple(each for each in comparison.differences if _holds_for_any_form(each, definition))
            comparison = structs.replace(comparison, differences=sure, corrected=None)
        # A decorator may supply or rename parameters, so the page could be right about them.
        if may_be_called_otherwise and any(each.kind != "default" for each in comparison.differences):
            comparison = structs.replace(comparison, corrected=None)
        if any(each.written and page.may_be_argument(each.names[0]) for each in comparison.differences):
            comparison = structs.replace(comparison, corrected=None)
        yield ComparedDeclaration(api, declaration, definition, aliases, comparison)


def _holds_for_any_form(difference: SignatureDifference, definition: Definition) -> bool:
    """A page may show one function as several forms, like `range(stop)` and `range(start, stop)`."""
    has_two_defaults = bool(difference.written and difference.actual)
    return (difference.kind == "unknown" or has_two_defaults) and not definition.is_wrapped


@scoped_cache(1)
def _package_source(review: Review) -> PackageSource | None:
    tree, roots = review.inputs.source, review.settings.review.source.roots
    if tree is None:
        return None
    if not (packages := ModuleFinder(tree, roots).packages()):
        folders = " or ".join(f"`{root}`" for root in roots)
        raise DocsbotError(f"the source has no Python package in {folders}; give the folder that holds the package")
    conventions = next((each for each in loaded(Conventions, review) if each.package in packages), None)
    source = PackageSource(tree, roots, conventions)
    source.prefetch(api for page in declaring_pages(review) for api in _names(page))
    return source


def _names(page: DeclaringPage) -> list[str]:
    return [*(name for api in page.overloads for name in page.meanings(api)), *(call.name for call in page.calls)]
