"""What keeps the source easy to find one's way in."""

import ast
import re
import sys
import tomllib
from collections import Counter
from importlib.metadata import packages_distributions
from pathlib import Path

TOP = Path(__file__).parent.parent
MODULES = {path.relative_to(TOP / "src/docsbot"): ast.parse(path.read_text()) for path in TOP.glob("src/**/*.py")}
# Probes and the pytest plugin run beside the framework under test, and use what is installed there.
OF_THE_FRAMEWORK = {"torch", "torch_npu", "paddle", "numpy", "pytest", "_pytest"}


def imported(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.partition(".")[0]


def test_every_package_that_is_imported_is_declared():
    project = tomllib.loads((TOP / "pyproject.toml").read_text())["project"]
    requirements = [*project["dependencies"], *project["optional-dependencies"]["server"]]
    declared = {re.match(r"[\w-]+", each)[0] for each in requirements}
    known = {name for name, found in packages_distributions().items() if found[0].lower().replace("_", "-") in declared}
    used = {name for tree in MODULES.values() for name in imported(tree)}
    assert used - known - sys.stdlib_module_names - OF_THE_FRAMEWORK == {"docsbot"}


def test_no_two_types_share_a_name():
    def types(tree):
        for node in tree.body:
            if isinstance(node, ast.ClassDef):
                yield node.name
            elif isinstance(node, ast.Assign) and "TypeVar" not in ast.unparse(node.value):
                yield from re.findall(r"^_?[A-Z][a-z]\w*$", ast.unparse(node.targets[0]))

    counts = Counter(name.lstrip("_") for tree in MODULES.values() for name in types(tree))
    assert [name for name, count in counts.items() if count > 1] == []


def test_only_the_git_package_runs_git():
    def runs_git(node):
        is_run = isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr == "run"
        return is_run and re.search(r"(?i)(repository|clone)(\(.*\))?$", ast.unparse(node.func.value))

    assert {path.parts[0] for path, tree in MODULES.items() if any(map(runs_git, ast.walk(tree)))} == {"git"}
