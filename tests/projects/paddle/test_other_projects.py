"""The rules for API and mapping pages, with the words of a project that is not Paddle."""

import pytest

from tests.helpers.paddle_pages import after

SETTINGS = """
review:
  pages: ['docs/*']
  api:
    dir: docs/api
    suffix: -en.rst
    translated_suffixes: [-de.rst]
    case_suffix: -class
    parameter_headings: [Parameters]
    optional: optional
  mapping: {dirs: [docs/porting]}
"""


@pytest.mark.parametrize(
    ("written", "suggestion"), [("float", "- **x** (float, optional) - The base."), ("float, Required", None)]
)
def test_a_fix_to_an_english_page_has_an_english_comma(repo, written, suggestion):
    page = ".. _lib_f:\n\nf\n---\n\n.. py:function:: lib.f(x=0)\n\nParameters\n::::::::::\n\n- **x** ({}) - The base.\n"
    (finding,) = after(repo, {"docs/api/lib/f-en.rst": page.format(written)}, {".docsbot.yml": SETTINGS})
    assert (finding.rule, finding.suggestion) == ("api/optional", suggestion)


@pytest.mark.parametrize(("file", "is_wrong"), [("Sum-en", False), ("Sum-class-de", False), ("Sum_cn", True)])
def test_the_suffixes_in_a_link_are_those_of_the_settings(repo, file, is_wrong):
    page = (
        f"## [ any ]old.Sum\n\n### [old.Sum](https://old.example)\n\n### [lib.Sum](https://x.example/api/{file}.html)\n"
    )
    findings = after(repo, {"docs/porting/old.Sum.md": page}, {".docsbot.yml": SETTINGS})
    assert [finding.rule for finding in findings] == ["mapping/name"] * is_wrong
