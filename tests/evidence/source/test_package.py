import ast
import importlib
import inspect
import sysconfig
from pathlib import Path

import pytest

from docsbot.evidence.source.definitions import Definition, MissingName
from docsbot.evidence.source.package import PackageSource
from docsbot.evidence.source.scopes import SourceModule
from docsbot.model.tree import PatchedTree
from tests.helpers.packages import found, source_of, tree_of

INIT, CORE = "lib/__init__.py", "lib/core.py"
F = "def f(a, b=1): ..."
STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib"))


@pytest.mark.parametrize(
    "files",
    [
        {INIT: F},
        {"lib.py": F},
        {f"src/{INIT}": F, "lib/main.cc": ""},
        {INIT: "from .core import f", CORE: F},
        {INIT: "from lib.core import g as f", CORE: "def g(a, b=1): ..."},
        {INIT: "from .core import *", CORE: F},
        {INIT: f"{F}\nfrom .core import *", CORE: "__all__ = ['g']\ndef f(): ..."},
        {INIT: "from . import core\nf = core.f", CORE: F},
        {INIT: "from lib import core as core\nf = core.f", CORE: F},
        {INIT: "import lib.core\nf = lib.core.f", CORE: F},
        {INIT: "from .core import f\nf = f", CORE: F},
        {INIT: f"def f(): ...\n{F}"},
        {INIT: "from .f import f", "lib/f.py": F},
        {INIT: "from .deep.er import f", "lib/deep/er.py": "from ..core import f", CORE: F},
        {INIT: "from .core import f", "lib/core.pyi": F},
        {INIT: "class C:\n    def m(self, a, b=1): ...\nobj = C()\nf = obj.m"},
        {INIT: "class f:\n    def __init__(self, a: int, b: int = 1): ..."},
        {INIT: "class f:\n    def __new__(cls, a, b=1): ..."},
        {
            INIT: "from .core import B\nclass f(B[int]): ...",
            CORE: "class B(Generic[T]):\n  def __init__(s, a, b=1): ...",
        },
        {INIT: "def g(a, b=1): ...\ndef f(*args, **kwargs): ...\nf.__signature__ = inspect.signature(g)"},
        {INIT: "@overload\ndef f(a, b=1): ...\ndef f(*args, **kwargs): ..."},
        {INIT: "@wrapped(1)\nasync def f(\n    a,\n    b=1,\n):\n    pass"},
        {INIT: f'{F}\nTEXT = """\ndef f(): ...\n"""'},
        {INIT: f'def g():\n    """It\'s here:\ndef f(): ...\n    """\n{F}'},
        {INIT: f"def g():\n    return max(\nint,\n1)\n{F}"},
        {INIT: f"def g():\n    not Python at all\n{F}"},
        {INIT: f"\ufeff# A comment.\r\n{F}\r\n".encode()},
    ],
)
def test_a_name_is_followed_to_its_definition(files):
    assert found(source_of(files), "lib.f") == "(a, b=1)"


@pytest.mark.parametrize(
    "files",
    [
        {INIT: "from other import f"},
        {INIT: "from other import *"},
        {INIT: "from .f import generated"},
        {INIT: "from .generated import f"},
        {INIT: "from .core import f", "lib/core.cpython-311-x86_64-linux-gnu.so": ""},
        {INIT: "from .core import f", CORE: "from . import f"},
        {INIT: "from .core import *", CORE: f"__all__ = names()\n{F}"},
        {INIT: "from .core import *", CORE: "for name in NAMES:\n    globals()[name] = 1"},
        {INIT: "f = make()"},
        {INIT: f"{F}\nf = wrap(f)"},
        {INIT: f"{F}\nf.__signature__ = made"},
        {INIT: "g, f = 1, 2"},
        {INIT: "def __getattr__(name): ..."},
        {INIT: "def load():\n    globals().update(table)"},
        {INIT: "def load():\n    global f"},
        {INIT: "__all__ = ['f']"},
        {INIT: "def f(*args, **kwargs): ..."},
        {INIT: f"try:\n    from fast import f\nexcept ImportError:\n    {F}"},
        {INIT: "class f(dict): ..."},
        {INIT: "class B:\n    def __init__(self): ...\n@dataclass\nclass f(B):\n    a: int"},
        {INIT: "this is ( not Python"},
        {INIT: b"\xff"},
        {INIT: "f0 = 1\n" + "".join(f"f{n + 1} = f{n}\n" for n in range(2000)) + "f = f2000"},
        {INIT: "def f0(): ...\n" + "".join(f"if a: f{n + 1} = f{n}\n" * 2 for n in range(40)) + "f = f40"},
        {"other/__init__.py": F},
    ],
)
def test_what_cannot_be_resolved_is_unknown(files):
    assert found(source_of(files), "lib.f") == "unknown"


@pytest.mark.parametrize("api", ["lib.g", "lib.core.g", "lib.nowhere.f", "lib._hidden", "lib.C.g"])
def test_a_name_that_nothing_binds_is_missing(api):
    files = {INIT: "from .core import *\nclass C: ...", CORE: f"{F}\ndef _hidden(): ..."}
    assert found(source_of(files), api) == "missing"


def test_a_missing_name_comes_with_the_one_it_resembles():
    assert source_of({INIT: "def hypot(): ..."}).find("lib.hpyot") == MissingName("lib.hpyot", "lib.hypot")
    source = source_of({INIT: "from . import core", CORE: F})
    assert source.find("lib.croe.f") == MissingName("lib.croe", "lib.core.f")


def test_each_build_and_each_overload_gives_a_signature():
    builds = "if cuda():\n    def f(device): ...\nelse:\n    def f(): ..."
    assert found(source_of({INIT: builds}), "lib.f") == "() | (device)"
    overloads = "@overload\ndef f(a, /, *, b=...): ...\ndef f(a, b=1): ..."
    assert found(source_of({INIT: overloads}), "lib.f") == "(a, b=1) | (a, /, *, b=1)"


@pytest.mark.parametrize(
    ("name", "expected"),
    [("both", "(right)"), ("static", "(a)"), ("made", "(a)"), ("size", "unknown"), ("field", "unknown")],
)
def test_members_of_a_class(name, expected):
    code = """
        class Base:
            def __init__(self):
                self.field = 1
            def both(self, base): ...
            @staticmethod
            def static(a): ...
            @classmethod
            def make(cls, a): ...
            made = make
            @property
            def size(self): ...
        class Left(Base): ...
        class Right(Base):
            def both(self, right): ...
        class C(Left, Right): ...
        """
    assert found(source_of({INIT: code}), f"lib.C.{name}") == expected


class RecordingTree(PatchedTree):
    def __init__(self, files):
        super().__init__(tree_of(files), {})
        self.reads, self.batches = [], []

    def _read(self, path):
        self.reads.append(path)
        return super()._read(path)

    def prefetch(self, paths):
        self.batches.append(list(paths))


def test_only_the_files_on_the_way_are_read_and_each_step_is_fetched_at_once():
    files = {f"lib/m{n}.py": f"def f{n}(a): ..." for n in range(9)}
    tree = RecordingTree(files | {INIT: "".join(f"from .m{n} import f{n}\n" for n in range(9))})
    source = PackageSource(tree, [""])
    source.prefetch(["lib.f1", "lib.f2", "lib.f3"])
    assert [found(source, f"lib.f{n}") for n in (1, 2, 3)] == ["(a)"] * 3
    assert tree.batches == [[INIT], ["lib/m1.py", "lib/m2.py", "lib/m3.py"]]
    assert sorted(tree.reads) == [path for batch in tree.batches for path in batch]


@pytest.mark.parametrize("name", ["argparse", "dataclasses", "difflib", "doctest", "tokenize"])
def test_parsing_definitions_one_by_one_gives_what_python_parses(name):
    text = (STANDARD_LIBRARY / f"{name}.py").read_text(encoding="utf-8")
    module = SourceModule(name, name, text)
    assert [ast.dump(module.whole(each)) for each in module.statements] == [*map(ast.dump, ast.parse(text).body)]


@pytest.mark.parametrize("package", ["json", "logging", "email", "unittest", "concurrent"])
def test_it_agrees_with_importing_the_standard_library(package):
    paths = [path.relative_to(STANDARD_LIBRARY) for path in (STANDARD_LIBRARY / package).rglob("*.py")]
    source = source_of({path.as_posix(): (STANDARD_LIBRARY / path).read_bytes() for path in paths})
    name = {"email": "email.utils", "concurrent": "concurrent.futures"}.get(package, package)
    compared = 0
    for member, value in inspect.getmembers(importlib.import_module(name)):
        definition = source.find(f"{name}.{member}")
        assert not isinstance(definition, MissingName), member
        if isinstance(definition, Definition):
            compared += 1
            assert [*inspect.signature(value).parameters] in [[p.name for p in each] for each in definition.overloads]
    assert compared >= 3
