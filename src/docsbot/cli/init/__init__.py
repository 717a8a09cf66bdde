"""Write `.docsbot.yml` and the workflows, overwriting nothing, and show what docsbot would have said lately."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from docsbot.cli.init import output
from docsbot.cli.init.detect import choose
from docsbot.cli.init.remotes import guess_forge, own_source
from docsbot.cli.init.replay import replay
from docsbot.cli.init.settings_file import settings_text
from docsbot.forges.workflows import PROBE_WORKFLOW, workflow_files
from docsbot.git import Commit, Repository, WorkTree
from docsbot.git.history import has_work_tree, is_shallow
from docsbot.model.errors import DocsbotError
from docsbot.model.settings import SETTINGS_FILE
from docsbot.model.settings.loading import load_settings
from docsbot.site.release_branches import ReleaseBranches, find_release_branches


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--repo", type=Path, default=Path(), metavar="DIR", help="the repository (default: here)")
    parser.add_argument("--forge", choices=tuple(output.REQUIRE), help="default: the one that the remotes name")
    parser.add_argument("--source", metavar="URL", help="where the workflows install docsbot from")
    parser.add_argument("--language", choices=("en", "zh"), help="of the bot's comments (default: that of the pages)")
    parser.add_argument("--trial", action="store_true", help="comment, but never fail a pull request")
    workflows = parser.add_mutually_exclusive_group()
    workflows.add_argument("--probe", action="store_true", help="add a workflow that tests support claims")
    workflows.add_argument("--no-workflows", action="store_true", help="write only the settings, for `docsbot serve`")
    parser.add_argument("--update", action="store_true", help="add a weekly workflow that updates the support tables")
    parser.add_argument("--dry-run", action="store_true", help="print the settings, and write nothing")


def run(options: Namespace) -> int:
    with Repository.containing(options.repo) as repository:
        if not has_work_tree(repository):
            raise DocsbotError(f"{repository.path} has no work tree to write to; run this in a checkout")
        head, work_tree = Commit(repository, "HEAD"), WorkTree(repository)
        known_forge = options.forge or guess_forge(repository)
        forge = known_forge or "github"
        source = options.source or own_source()
        if options.probe and not source:
            raise DocsbotError("--probe needs --source, as a fork's job may not be given the repository's variables")
        if options.update and (options.no_workflows or forge != "github"):
            raise DocsbotError("--update adds a workflow for GitHub; elsewhere, schedule `docsbot update` yourself")
        workflows = (
            {} if options.no_workflows else workflow_files(forge, source, probe=options.probe, update=options.update)
        )
        branches = find_release_branches(head) or ReleaseBranches([], [])
        text, archives = _settings(options, head, work_tree, forge, branches.docs)
        settings = load_settings(text)
        language = settings.language

        files = {SETTINGS_FILE: text, **workflows}
        new = {path: content for path, content in files.items() if not os.path.lexists(repository.path / path)}
        if not options.dry_run:
            work_tree.write({path: content.encode() for path, content in new.items()})

        _show(output.layout_lines(head, settings, archives, branches.names))
        if options.dry_run and SETTINGS_FILE in new:
            print(text)
        wrote = output.WOULD_WRITE if options.dry_run else output.WROTE
        lines = [(wrote if path in new else output.KEPT).format(language, path=path) for path in files]
        _show([*lines, *([output.ASSUMED_GITHUB.format(language)] if workflows and not known_forge else [])])
        can_repeat = not (options.dry_run and SETTINGS_FILE in new)
        _show(output.history_lines(replay(head, settings), language, can_repeat=can_repeat))
        if is_shallow(repository):
            _show([output.SHALLOW.format(language)])
        if new:
            new.pop(SETTINGS_FILE, None)
            print(*output.step_lines(settings, forge, new, by_server=options.no_workflows), sep="\n")
    return 0


def _settings(
    options: Namespace, head: Commit, work_tree: WorkTree, forge: str, branch_docs: list[str]
) -> tuple[str, tuple[str, ...]]:
    """Their text, and the archives that they leave out."""
    if (existing := work_tree.text(SETTINGS_FILE)) is not None:
        settings = load_settings(existing)
        if (options.trial and not settings.bot.trial) or options.language not in (None, settings.language):
            raise DocsbotError(f"{SETTINGS_FILE} exists and is never changed; set `bot.trial` or `language` in it")
        return existing, ()
    choice = choose(head, branch_docs)
    choice = replace(choice, language=options.language or choice.language)
    # GitCode offers no way to read a run's results.
    workflow = PROBE_WORKFLOW if options.probe and forge == "github" else None
    return settings_text(choice, trial=options.trial, evidence_workflow=workflow), choice.archives


def _show(lines: Iterable[str]) -> None:
    """Each line as it comes, since checking twenty commits can take a while."""
    for line in lines:
        print(line, flush=True)
    print()
