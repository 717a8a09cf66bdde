"""Take a tour: build a small repository from a bundled example, then check and sync a change in it."""

import shutil
import tempfile
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from pathlib import Path

from docsbot.cli import main
from docsbot.git.scratch import ScratchRepository
from docsbot.model.errors import DocsbotError
from docsbot.model.messages import Language, Message
from docsbot.model.settings import SETTINGS_FILE

_EXAMPLE = Path(__file__).parent / "example"
_SETTINGS = "extends: ascend\nlanguage: {language}\nversions:\n  dirs: [docs/pytorch_*]\n"

_EDIT = Message(
    "An author edits the support pages of 2.13, and forgets 2.11 and 2.12.",
    "作者修改了 2.13 的支持列表，却忘了 2.11 和 2.12。",
)
_STEPS = (
    ("check", 1, Message("The check names the versions that lag.", "检查指出了未同步的版本。")),
    ("sync", 0, Message("Sync carries each edit by API and by field.", "同步按 API、按字段复制每处修改。")),
    ("check", 0, Message("Now only the evidence is left to give.", "现在只差测试依据了。")),
)
_KEPT = Message("Each version kept its own dtypes and links.", "各版本保留了自己的数据类型和链接。")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--language", choices=("en", "zh"), default="en")
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="build the repository in this new directory, and keep it"
    )


def run(options: Namespace) -> int:
    if options.keep and options.keep.exists():
        raise DocsbotError(f"--keep: {options.keep} already exists")
    with ExitStack() as stack:
        directory = options.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()), "example")
        repository = _build(directory, options.language)
        _announce(_EDIT, options.language, "git diff main")
        _print_edits(repository, "main")
        as_expected = True
        for command, status, explanation in _STEPS:
            _announce(explanation, options.language, f"docsbot {command}")
            as_expected &= main([command, "--repo", str(directory), "--base", "main"]) == status
            if command == "sync":
                _announce(_KEPT, options.language, "git diff docs/pytorch_2-11-0")
                _print_edits(repository, "--", "docs/pytorch_2-11-0")
    return int(not as_expected)


def _build(directory: Path, language: Language) -> ScratchRepository:
    shutil.copytree(_EXAMPLE / "before", directory, copy_function=shutil.copyfile)
    (directory / SETTINGS_FILE).write_text(_SETTINGS.format(language=language))
    repository = ScratchRepository(directory)
    repository.commit_all("List the supported APIs")
    repository.switch("more-support")
    shutil.copytree(_EXAMPLE / "edited", directory, copy_function=shutil.copyfile, dirs_exist_ok=True)
    repository.commit_all("Support more APIs")
    return repository


def _announce(explanation: Message, language: Language, command: str) -> None:
    print(f"\n# {explanation.format(language)}\n$ {command}\n")


def _print_edits(repository: ScratchRepository, *arguments: str) -> None:
    lines = repository.diff(*arguments)
    print(
        "\n".join(
            line.removeprefix("+++ b/") for line in lines if line.startswith(("+", "-")) and not line.startswith("--- ")
        )
    )
