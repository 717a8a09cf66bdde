"""The `source/` rules, on a project that is not Paddle."""

import json
import random
from textwrap import indent

import pytest

from docsbot.git import Change, Repository
from docsbot.model.settings.loading import load_settings
from docsbot.review.catalog import all_rules
from docsbot.review.check import check
from docsbot.review.context import ReviewInputs
from docsbot.review.fix import plan_fix
from tests.helpers.packages import tree_of
from tests.helpers.reports import in_words
from tests.helpers.repos import Repo

PAGE = "docs/api.rst"
SITE = {".docsbot.yml": "docs: ['docs/*']\nreview: {source: {may_omit: [name]}}\n"}
CODE = """
    def hypot(x, y=1): ...
    def f(a, b=1e-5, c=(1, 2), *, d=LIMIT): ...
    def named(x, name=None): ...
    def loose(a, **options): ...
    def only(a, /, b): ...
    @overload
    def pick(items): ...
    @overload
    def pick(first, second): ...
    def pick(*args): ...
    def limited(size: Annotated[int, Field(gt=0)], step=1): ...
    def sort(key=lambda a, b: a < b, step=1): ...
    def quoted(mark=" # ", quote="'", step=1): ...
    def cached(a, _cache={}, *, _depth=0): ...
    def shifted(a, _b=0, c=1): ...
    @with_session
    def query(session, text, limit=1): ...
    class lib:
        def now(self, zone): ...
    class Box:
        def __init__(self, size=None): ...
        def fill(self, value): ...
    """


def review(repo, text, before=None, site=SITE, path=PAGE):
    repo.commit(site | ({path: before} if before else {}))
    repo.write({path: text})
    inputs = ReviewInputs(source=tree_of({"src/lib/__init__.py": CODE}))
    with Repository(repo.path) as repository:
        change, settings = Change(repository, "main"), load_settings(site[".docsbot.yml"])
        report = check(change, settings, inputs)
        fixed = plan_fix(change.head, report.findings, settings).files.get(path, b"").decode()
    return list(in_words(report, "source/").findings), fixed


def function(signature, *body):
    return f".. py:function:: lib.{signature}\n\n" + "".join(f"   {line}\n" for line in body)


@pytest.mark.parametrize(
    "rule", [r for r in all_rules() if r.id.startswith("source/") and r.bad.startswith("..")], ids=lambda rule: rule.id
)
def test_the_examples_of_each_rule(repo, rule):
    assert [finding.rule for finding in review(repo, rule.bad)[0]] == [rule.id]
    assert review(repo, rule.good)[0] == []


@pytest.mark.parametrize(
    "text",
    [
        function("f(a, b=0.00001, c=[1, 2], *, d=100)"),
        function("f(a: int, b: float = 1e-05, c=(1, 2), \\*, d=lib.LIMIT) -> None"),
        function("f(a, ...)"),
        function("f(a, **kwargs)"),
        function("hypot(x[, y])"),
        function("hypot"),
        function("limited(size: Annotated[int, Field(gt=0)], step=1)"),
        function("sort(key=lambda a, b: a < b, step=1)"),
        function("cached(a)"),
        function("cached(a, _cache={})"),
        *(f".. class:: lib.Box({bases})\n" for bases in ("object", "abc.Sized, Generic[T]", "BaseV2, metaclass=Meta")),
        ".. module:: lib\n\n.. class:: lib\n\n   .. method:: now(zone)\n\n.. method:: lib.now(zone)\n",
        function("hypot(x, y=ONE)"),
        ".. module:: lib\n\n.. class:: Box(Container)\n\n.. method:: empty()\n\n.. attribute:: Box.colour\n",
        ".. module:: lib.other\n\n.. function:: lib.hypot(x, y=1)\n",
        function("loose(a, colour='red')", ":param a: One.", ":param colour: Defaults to 'red'."),
        function("only(anything, /, b)"),
        function("pick(items)\n                 lib.pick(first, second)"),
        function("hypot(x)") + function("hypot(x, y)"),
        function("Box(size=None)", ":param size: Defaults to 10."),
        function("hypot(x, y=1)", ":param int x: The base.", ":param y: Defaults to 2 times the base."),
        ".. currentmodule:: lib\n\n.. class:: Box(size=None)\n\n   .. method:: fill(self, value)\n",
        ".. c:function:: lib.f(z)\n\n.. default-domain:: js\n\n.. function:: lib.f(z)\n",
        f".. code-block:: rst\n\n{indent(function('gone()'), '   ')}",
    ],
)
def test_pages_that_agree(repo, text):
    assert review(repo, text)[0] == []


@pytest.mark.parametrize(
    ("wrong", "right", "words"),
    [
        ("hypot(x, z=1)", "hypot(x, y=1)", "no parameter `z`. The signature lacks `y`."),
        ("hypot(y=1, x)", "hypot(x, y=1)", "not in the source's order"),
        ("hypot(x, y=True)", "hypot(x, y=1)", "`y` is `1`, not `True`"),
        ("hypot(x, y=y)", "hypot(x, y=1)", "`y` is `1`, not `y`"),
        ("hypot(x=0, y = 1.0)", "hypot(x, y = 1.0)", "`x` has no default"),
        ("hypot(x: int, y: int) -> float", "hypot(x: int, y: int = 1) -> float", "`y` has the default `1`"),
        ("f(a, c=(1, 2), **kwargs)", "f(a, b=1e-05, c=(1, 2), *, d=LIMIT)", "lacks `b`."),
        ("hypot()", "hypot(x, y=1)", "In `src/lib/__init__.py` it is `hypot(x, y=1)`."),
        ("hypot((x, y=2)", "hypot(x, y=1)", "not `2`"),
        ("limited(size: A[int, F(gt=0)] = 2, step=1)", "limited(size: A[int, F(gt=0)], step=1)", "has no default"),
        ("sort(key=lambda a, b: a < b, step=2)", "sort(key=lambda a, b: a < b, step=1)", "not `2`"),
        (r"quoted(mark=' # ', quote='\'', step='2')", r"quoted(mark=' # ', quote='\'', step=1)", "not `'2'`"),
        ("cached(b)", "cached(a)", "lacks `a`"),
        ("shifted(a, c=1)", "shifted(a, _b=0, c=1)", "lacks `_b`"),
        ("query(session, text, limit=2)", "query(session, text, limit=1)", "not `2`"),
        ("hypot(z[, y])", "hypot(x, y=1)", "no parameter `z`"),
        ("f(a, b=1e-5)", "f(a, b=1e-5, c=(1, 2), *, d=LIMIT)", "lacks `c`, `d`"),
        ("pick(first, other)", "pick(first, second)", "no parameter `other`"),
        ("hypot(x,\n      y=2)", "hypot(x,\n      y=1)", "not `2`"),
        ("f(a,\n   b=1e-5)", "f(a,\n   b=1e-5,\n   c=(1, 2),\n   *,\n   d=LIMIT)", "lacks"),
        ("hypot(\n    z,\n    y=1,\n    )", "hypot(\n    x,\n    y=1,\n    )", "lacks `x`"),
    ],
)
def test_a_wrong_signature_gets_the_right_one(repo, wrong, right, words):
    (finding,), fixed = review(repo, function(wrong))
    assert (finding.rule, finding.severity, fixed) == ("source/signature", "warning", function(right))
    assert words in finding.message


@pytest.mark.parametrize(
    "wrong",
    ["loose(b, colour=1)", "hypot(x,\n   y=1,\n   z=2)", "hypot(z,  # The base.\n   y=1)", "query(text, limit=1)"],
)
def test_no_suggestion_drops_what_may_be_right_or_leaves_a_line_empty(repo, wrong):
    (finding,), _ = review(repo, function(wrong))
    assert (finding.rule, finding.suggestion) == ("source/signature", None)


@pytest.mark.parametrize(("signature", "is_fixed"), [("named(x)", False), ("f(a, b=1e-5, c=(1, 2), d=1)", True)])
def test_a_harmless_difference_is_a_note(repo, signature, is_fixed):
    (finding,), fixed = review(repo, function(signature))
    assert (finding.severity, bool(fixed)) == ("note", is_fixed)


def test_methods_are_found_through_their_module_and_class(repo):
    text = (
        ".. py:module:: lib\n\n.. py:class:: Box(size=None)\n\n   .. py:method:: Box.fill(val)\n\n"
        "   .. py:method:: empty()\n\n.. py:class:: Bag\n\n   .. py:method:: fill()\n\n"
        ".. py:function:: loose(a)\n   :module: other\n"
    )
    assert [(f.rule, f.line) for f in review(repo, text)[0]] == [
        ("source/signature", 5),
        ("source/name", 7),
        ("source/name", 9),
        ("source/package", 13),
    ]


def test_of_several_forms_of_one_function_each_is_checked(repo):
    (finding,), _ = review(repo, function("hypot(x)") + function("hypot(x, z)"))
    assert (finding.line, finding.suggestion) == (3, None)


def test_a_required_parameter_needs_a_description_where_others_have_one(repo):
    (finding,), _ = review(repo, function("hypot(x, y=1)", ":param y: The height."))
    assert finding.message == "The required parameter `x` is not described."


def test_only_what_the_change_introduced_is_reported(repo):
    before = function("hypot(x, y=2)") + function("gone()")
    assert review(repo, f"Title\n=====\n\n{before}", before)[0] == []
    (finding,), fixed = review(repo, before.replace("(x", "(z"), before)
    assert (finding.rule, fixed) == ("source/signature", before.replace("2", "1"))


@pytest.mark.parametrize(("version", "count"), [("v1.0", 0), ("v2.0", 1)])
def test_only_the_newest_versions_pages_describe_the_source(repo, version, count):
    site = {".docsbot.yml": "versions: {dirs: ['docs/v*']}\n", "docs/v1.0/a.rst": "A.\n", "docs/v2.0/a.rst": "A.\n"}
    assert len(review(repo, function("hypot(x, y=2)"), site=site, path=f"docs/{version}/api.rst")[0]) == count


def test_every_suggestion_leaves_a_signature_that_agrees(repo):
    choose, pieces = random.Random(15), ["a", "a=1", "b", "b=1e-5", "c=[1, 2]", "c=0", "*", "d=3", "e", "**kw"]
    pages = {
        f"docs/p{n}.rst": function(f"f({', '.join(choose.sample(pieces, choose.randrange(6)))})") for n in range(80)
    }
    repo.commit(SITE)
    repo.write(pages)
    source = Repo(repo.path.parent / "code")
    source.write({"lib.py": "def f(a, b=1e-5, c=(1, 2), *, d=LIMIT): ..."})
    assert len(repo.check("--source", source.path)["findings"]) > 60
    repo.docsbot("fix", "--base", "main", "--source", source.path)
    assert repo.check("--source", source.path)["findings"] == []


def test_all_pages_are_held_to_a_plain_folder_and_none_of_it_is_run(repo, tmp_path):
    repo.commit(SITE | {PAGE: b"\xef\xbb\xbf" + function("hypot(x, y=2)").replace("\n", "\r\n").encode()})
    (tmp_path / "wheel").mkdir()
    (tmp_path / "wheel/lib.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')\ndef hypot(x, y=1): ...\n")
    assert repo.check("--source", tmp_path / "wheel")["findings"] == []
    done = repo.docsbot("check", "--all", "--source", tmp_path / "wheel", "--format", "json")
    assert [each["suggestion"] for each in json.loads(done.stdout)["findings"]] == [function("hypot(x, y=1)").strip()]
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("files", [{"README.md": ""}, {"__init__.py": "", "core.py": ""}], ids=["none", "the package"])
def test_a_folder_that_holds_no_package_is_refused(repo, tmp_path, files):
    repo.commit(SITE | {PAGE: function("hypot(x)")})
    Repo(tmp_path / "code").write(files)
    done = repo.docsbot("check", "--all", "--source", tmp_path / "code")
    assert (done.returncode, "the folder that holds the package" in done.stderr) == (2, True)


def test_a_source_that_has_none_of_the_pages_packages_is_said_to(repo):
    (finding,), _ = review(repo, ".. py:function:: other.f(x)\n\n.. py:function:: other.g(x)\n")
    assert (finding.severity, "`other`" in finding.message) == ("note", True)
