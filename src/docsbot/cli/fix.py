"""Apply the review's suggestions, notes included, to the work tree. Exits with 1 if errors are left."""

from argparse import ArgumentParser, Namespace
from collections import Counter

from docsbot.cli.options import add_change_options
from docsbot.cli.review_options import add_review_options, open_reviewed, review_inputs
from docsbot.git import WorkTree
from docsbot.model.messages import Message
from docsbot.render.causes import grouped, size
from docsbot.review.check import check
from docsbot.review.fix import plan_fix, unfixed

FIXED = Message("{path}: {count} fixed", "{path}：已修复 {count} 处")
WOULD_FIX = Message("{path}: {count} would be fixed", "{path}：可修复 {count} 处")
NOTHING = Message("There is no suggestion to apply.", "没有可应用的修改建议。")
LEFT = Message(
    "Findings left: {count}. `docsbot check` lists them.",
    "还有 {count} 处问题，可运行 `docsbot check` 查看。",
)


def add_arguments(parser: ArgumentParser) -> None:
    add_change_options(parser, head=False)
    add_review_options(parser)
    parser.add_argument("--dry-run", action="store_true", help="say what would be fixed, and write nothing")


def run(options: Namespace) -> int:
    with open_reviewed(options) as (change, settings):
        findings = check(change, settings, review_inputs(options)).findings
        patch = plan_fix(change.head, findings, settings)
        if not options.dry_run:
            WorkTree(change.repository).write(patch.files)
    for path, count in Counter(finding.path for finding in patch.fixed).items():
        print((WOULD_FIX if options.dry_run else FIXED).format(settings.language, path=path, count=count))
    for reason in patch.declined:
        print(reason.render(settings.language))
    if not patch.fixed and not patch.declined:
        print(NOTHING.format(settings.language))
    left = unfixed(findings, patch)
    if count := size(grouped(left)):
        print(LEFT.format(settings.language, count=count))
    return int(bool(patch.declined) or any(finding.severity == "error" for finding in left))
