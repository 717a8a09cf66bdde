import sys

import pytest

from docsbot.projects.pytorch.names import MissingNameError, UndecidedNameError, full_name, resolve

FILES = {
    "__init__.py": "import os\nfrom frame.check import check\nclass Store:\n def __init__(self): self.size = 1\n",
    "check.py": "def check(): pass\nclass CheckError(Exception): pass\n",
    "lazy.py": "def ready(): pass\n",
    "board.py": "import no_such_package\n",
    "__main__.py": "raise AssertionError('ran')\n",
}


@pytest.fixture(autouse=True)
def _framework(tmp_path, monkeypatch):
    (tmp_path / "frame").mkdir()
    for name, text in FILES.items():
        (tmp_path / "frame" / name).write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    yield
    for name in [name for name in sys.modules if name.partition(".")[0] == "frame"]:
        del sys.modules[name]


def look_up(name):
    return resolve(full_name(name, ["frame"]), ["frame"])[0]


@pytest.mark.parametrize("name", ["frame.Store", "Store", "frame.lazy.ready", "frame.check.CheckError"])
def test_names_that_exist(name):
    assert look_up(name).__name__ == name.rpartition(".")[2]


def test_an_attribute_of_instances_exists():
    assert look_up("frame.Store.size") is None


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("frame.Stor.size", "frame.Stor does not exist"),
        ("Store.length", "frame.Store.length does not exist"),
        ("frame.lazy.steady", "frame.lazy.steady does not exist"),
        ("frame.os.getcwd", "frame.os is the module os"),
    ],
)
def test_names_that_do_not(name, complaint):
    with pytest.raises(MissingNameError, match=complaint):
        look_up(name)


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("frame.board.Writer", "needs the package no_such_package"),
        ("json.loads", "not a name under frame"),
        ("framework.Store", "not a name under frame"),
        ("frame.__main__", "not a dotted name"),
        ("frame.check()", "not a dotted name"),
    ],
)
def test_names_that_are_not_judged(name, complaint):
    with pytest.raises(UndecidedNameError, match=complaint):
        look_up(name)
