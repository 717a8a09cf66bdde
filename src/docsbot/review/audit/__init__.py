"""Comparing whole versions: the support matrix, and where its versions part ways."""

from collections.abc import Sequence

from msgspec import Struct

from docsbot.evidence.inputs import Run
from docsbot.model.cache import cache_scope
from docsbot.model.errors import DocsbotError
from docsbot.model.messages import Language
from docsbot.model.settings import Settings
from docsbot.model.tree import Tree
from docsbot.pages.vocabulary import Vocabulary
from docsbot.review.audit.differences import Difference, find_differences
from docsbot.review.audit.matrix import Matrix, build_matrix
from docsbot.site.tree import UNVERSIONED, VersionedTree
from docsbot.site.versions import no_versions


class Audit(Struct, frozen=True):
    language: Language
    matrices: list[Matrix]
    """One for each independent set of versions."""
    differences: list[Difference]
    """The likeliest mistakes first."""


@cache_scope()
def audit(snapshot: Tree, settings: Settings, runs: Sequence[Run] = ()) -> Audit:
    tree = VersionedTree(snapshot, settings, Vocabulary(settings.support))
    sets = [live for versions in tree.sets if (live := [version for version in versions if not version.frozen])]
    if not any(next(tree.pages(version), None) or version != UNVERSIONED for versions in sets for version in versions):
        named = ", ".join(settings.support.pages)
        raise DocsbotError(f"no page matches support.pages ({named})") if named else no_versions(settings.versions)
    matrices = [build_matrix(tree, versions, settings, runs) for versions in sets]
    differences = [difference for matrix in matrices for difference in find_differences(matrix, snapshot, settings)]
    return Audit(settings.language, matrices, sorted(differences, key=lambda difference: -difference.likelihood))
