"""Take a tour: build a small repository from a bundled example, then check, fix, sync and backport a change in it."""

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
_SETTINGS = "extends: ascend\nlanguage: {language}\nversions:\n  dirs: [{versions}]\n"

_CHECK = Message(
    "An author edits the support pages of 2.13 only, and renames a heading that another page links to.",
    "作者只修改了 2.13 的支持列表，还改了一个被其他页面引用的标题。",
)
_FIX = Message("Fix mends the link.", "fix 会修正这个链接。")
_SYNC = Message(
    "Sync carries each edit by API and by field, so each version keeps its own dtypes and links.",
    "sync 按 API、按字段同步修改，各版本原有的数据类型和链接保持不变。",
)
_BACKPORT = Message(
    "A release branch keeps its pages in another place, and as tables. Backport finds the entry there.",
    "发布分支上的页面在另一个目录，格式也是表格。backport 照样能找到对应的条目。",
)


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

        def step(explanation: Message, command: str, *unshown: str) -> int:
            print(f"\n# {explanation.format(options.language)}\n$ docsbot {command}")
            return main([*command.split(), "--repo", str(directory), *unshown])

        statuses = [step(_CHECK, "check", "--base", "main"), step(_SYNC, "sync", "--base", "main")]
        _print_edits(repository, "docs/pytorch_2-11-0/torch.md")
        statuses.append(step(_FIX, "fix", "--base", "main"))
        repository.commit_all("Sync the versions")
        repository.switch("release", "release")
        statuses.append(step(_BACKPORT, "backport main..synced"))
        _print_edits(repository, "docs")
        repository.commit_all("Support more APIs")
        repository.switch("synced", "synced")
    return int(statuses != [1, 0, 0, 0])


def _build(directory: Path, language: Language) -> ScratchRepository:
    directory.mkdir(parents=True)
    repository = ScratchRepository(directory)

    def commit(example: str, versions: str, message: str) -> None:
        shutil.copytree(_EXAMPLE / example, directory, copy_function=shutil.copyfile, dirs_exist_ok=True)
        (directory / SETTINGS_FILE).write_text(_SETTINGS.format(language=language, versions=versions))
        repository.commit_all(message)

    commit("release", "docs/apis/pytorch_*", "List the supported APIs")
    repository.switch("release")
    repository.switch("main")
    shutil.rmtree(directory / "docs")
    commit("before", "docs/pytorch_*", "Move the pages, and add versions")
    repository.switch("more-support")
    commit("edited", "docs/pytorch_*", "Support more APIs")
    repository.switch("synced")
    return repository


def _print_edits(repository: ScratchRepository, path: str) -> None:
    print(f"\n$ git diff {path}")
    print(
        *(line for line in repository.diff("--", path) if line[:1] in "+-" and line[:4] not in ("+++ ", "--- ")),
        sep="\n",
    )
