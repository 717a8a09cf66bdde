"""What `--source` adds to a check: python -m benchmarks.source

The package is generated, with modules about as long as Paddle's longest.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import DOCSBOT, measure
from tests.helpers.repos import Repo

MODULES, FUNCTIONS = 10, 155
DOCSTRING = '    """' + "One line of a long docstring.\n    " * 30 + '"""\n'
BODY = DOCSTRING + "    x = check(x, [axis, name], strict=True)\n" * 20


def name(module, number):
    return f"f{module}_{number}"


def package():
    files, imports = {}, ""
    for module in range(MODULES):
        names = [name(module, number) for number in range(FUNCTIONS)]
        files[f"paddle/m{module}.py"] = "".join(f"def {each}(x, axis=0, name=None):\n{BODY}\n\n" for each in names)
        imports += f"from .m{module} import {', '.join(names)}\n"
    return files | {"paddle/__init__.py": imports}


def pages(modules, functions, axis):
    return {
        f"docs/api/paddle/{each}_cn.rst": (
            f".. _cn_api_paddle_{each}:\n\n{each}\n{'-' * 20}\n\n"
            f".. py:function:: paddle.{each}(x, axis={axis}, name=None)\n\n参数\n::::\n\n"
            "- **x** (Tensor) - 输入。\n- **axis** (int，可选) - 维度。\n- **name** (str，可选) - 名称。\n"
        )
        for each in (name(module, number) for module in range(modules) for number in range(functions))
    }


def main():
    with TemporaryDirectory() as scratch:
        source, docs = Repo(Path(scratch, "source")), Repo(Path(scratch, "docs"))
        source.write(package())
        docs.propose({".docsbot.yml": "extends: paddle\n"} | pages(MODULES, FUNCTIONS, 0), pages(5, 1, 1))
        cases = {"5 pages": ["--base", "main"], f"all {MODULES * FUNCTIONS:,} pages": ["--all"]}
        for case, options in cases.items():
            command = [DOCSBOT, "check", *options]
            without = measure(command, docs.path, runs=9)
            with_source = measure([*command, "--source", source.path], docs.path, runs=9)
            print(f"{case}: {without} without --source, {with_source} with it")


if __name__ == "__main__":
    main()
