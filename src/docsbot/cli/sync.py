"""Write the edits that other versions lack into the work tree. A page whose edit is unclear is left alone."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from docsbot.cli.options import add_change_options, open_change, read_text
from docsbot.git import WorkTree
from docsbot.model.errors import DocsbotError
from docsbot.render.sync import render_sync
from docsbot.render.writes import changed_lines
from docsbot.review.proof import find_harm
from docsbot.review.runner import sync_blocker
from docsbot.site.versions import find_sets, no_versions
from docsbot.sync.plan import plan_sync
from docsbot.sync.waivers import parse_waivers


def add_arguments(parser: ArgumentParser) -> None:
    add_change_options(parser, head=False)
    parser.add_argument("--from", dest="source", metavar="VERSION", help="make the other copies follow this version")
    parser.add_argument("--force", action="store_true", help="with --from, also replace text that is not committed")
    parser.add_argument("--to", action="append", default=[], metavar="VERSION", help="write only here; repeatable")
    parser.add_argument("--description", type=Path, metavar="FILE", help="the pull request's description, for waivers")
    parser.add_argument("--dry-run", action="store_true", help="show the edits and write nothing")


def run(options: Namespace) -> int:
    if options.force and not options.source:
        raise DocsbotError("--force goes with --from, which names the version to follow")
    with open_change(options) as (change, settings):
        if not any(find_sets(change.head, settings.versions)):
            raise no_versions(settings.versions)
        waivers = parse_waivers(read_text(options.description))
        patch = plan_sync(
            change,
            settings,
            sync_blocker,
            find_harm,
            waivers=waivers,
            source=options.source,
            targets=options.to,
            force=options.force,
        )
        assert isinstance(change.head, WorkTree)
        if options.dry_run:
            print(*changed_lines(patch, change.head), sep="")
        else:
            change.head.write(patch.files)
    print(render_sync(patch, settings.language, written=not options.dry_run))
    return int(bool(patch.declined))
