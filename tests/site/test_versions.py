import pytest

from docsbot.model.settings.versions import VersionSettings
from docsbot.model.tree import PatchedTree
from docsbot.site.versions import find_sets


def versions(names, dirs=("docs/*",), order=()):
    tree = PatchedTree(None, {f"docs/{name}/a.md": b"" for name in sorted(names)})
    return find_sets(tree, VersionSettings(dirs=dirs, order=tuple(f"docs/{name}" for name in order)))[0]


def test_prereleases_come_before_their_release_and_keep_their_names():
    names = ["1.9", "2.0-dev", "2.0a1", "2.0-beta2", "2.0-beta10", "2.0-preview", "2.0-RC1", "2.0", "3-beta10", "4"]
    assert [version.label for version in versions(f"v{name}" for name in names)] == names


def test_a_word_that_only_starts_like_a_prerelease_is_none():
    assert [(each.label, each.is_prerelease) for each in versions(["1.0-archive", "2.0-developer"])] == [
        ("1.0", False),
        ("2.0", False),
    ]


@pytest.mark.parametrize("order", [["2.18", "latest", "2-edge"], ["latest", "2-edge"]])
def test_releases_that_the_order_does_not_list_go_by_their_numbers(order):
    names = ["2.9", "2.18", "2.19", "latest", "2-edge"]
    assert [version.label for version in versions([*names, "faq"], order=order)] == names


def test_a_translation_follows_the_order_of_its_original():
    tree = PatchedTree(None, {f"{top}/{name}/a.md": b"" for top in ("en", "zh") for name in ("2.1", "2-edge")})
    sets = find_sets(tree, VersionSettings(dirs=("en/*",), other_sets=(("zh/*",),), order=("en/2.1", "en/2-edge")))
    assert [[version.label for version in found] for found in sets] == [["2.1", "2-edge"]] * 2
