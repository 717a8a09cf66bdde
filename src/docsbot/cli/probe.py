"""Test a change's claims on the installed framework, write JUnit XML, and print a summary to paste."""

import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from docsbot.cli.evidence_options import add_matchers_option, open_matchers
from docsbot.cli.options import add_change_options, open_change, read_settings
from docsbot.git import Commit, Repository, Snapshot, WorkTree
from docsbot.model.errors import DocsbotError
from docsbot.model.messages import Message
from docsbot.model.settings import Settings
from docsbot.pages.vocabulary import Vocabulary
from docsbot.projects.paddle.converter import Converter
from docsbot.projects.paddle.converter_run import converter_versions, run_converter_tests
from docsbot.projects.paddle.mapping_claims import find_mapping_claims
from docsbot.projects.pytorch.output import junit_xml, summary
from docsbot.projects.pytorch.probe import ProbeRun, probe_change, probe_version
from docsbot.site.change import VersionedChange
from docsbot.site.entry_changes import changed_pages
from docsbot.site.tree import VersionedTree

_NOTHING = Message("Nothing to probe: no support is claimed.", "没有支持声明，无需探测。")


def add_arguments(parser: ArgumentParser) -> None:
    add_change_options(parser, head=True)
    parser.add_argument("--all", action="store_true", help="probe every entry of the installed version")
    parser.add_argument(
        "--discover", action="store_true", help="as --all, and also try what is not listed as supported"
    )
    parser.add_argument("--device", metavar="NAME", help="such as npu:0 (default: a configured device, else cpu)")
    add_matchers_option(parser)
    parser.add_argument("--junit", type=Path, required=True, metavar="FILE", help="where to write the results")


def run(options: Namespace) -> int:
    if options.device and not re.fullmatch(r"[a-z]+(:\d+)?", options.device):
        raise DocsbotError(f"--device {options.device!r} is not a device such as cpu, npu or npu:1")
    # Better to find out now than after a long run.
    options.junit.parent.mkdir(parents=True, exist_ok=True)
    if options.junit.is_dir():
        raise DocsbotError(f"--junit: {options.junit} is a directory")
    is_whole_version = options.all or options.discover
    probe, settings = _probe_version(options) if is_whole_version else _probe_change(options)
    options.junit.write_bytes(junit_xml(probe.results + probe.discovered, probe.platform))
    failures = [result for result in probe.results if result.outcome == "failed"]
    discoveries = [result for result in probe.discovered if result.outcome == "passed"]
    if probe.results or discoveries:
        shown = failures + discoveries if is_whole_version else probe.results
        print(*summary(probe.results + discoveries, shown, probe.platform), sep="\n")
    for advice in probe.advice if probe.results or probe.discovered else [_NOTHING()]:
        print(advice.render(settings.language))
    return int(bool(failures))


def _probe_version(options: Namespace) -> tuple[ProbeRun, Settings]:
    with Repository.containing(options.repo) as repository:
        head = Commit(repository, options.head) if options.head else WorkTree(repository)
        trusted = Commit(repository, options.base) if options.base and options.head else head
        settings = read_settings(options, trusted)
        tree = VersionedTree(head, settings, Vocabulary(settings.support))
        return probe_version(tree, settings, options.device, _show_progress, discover=options.discover), settings


def _probe_change(options: Namespace) -> tuple[ProbeRun, Settings]:
    with open_change(options) as (change, settings), open_matchers(options.matchers) as matchers:
        mapped = [claim.api for claim in find_mapping_claims(change, settings)]
        mappings = _test_mappings(mapped, matchers, settings) if mapped else ProbeRun()
        support = probe_change(
            changed_pages(VersionedChange(change, settings)), settings, options.device, _show_progress
        )
    return ProbeRun(mappings.results + support.results, mappings.platform | support.platform, support.advice), settings


def _test_mappings(apis: Sequence[str], checkout: Snapshot | None, settings: Settings) -> ProbeRun:
    if checkout is None:
        raise DocsbotError("this change has mapping pages; give a checkout of the converter with --matchers DIR")
    converter, directory = Converter(checkout), checkout.repository.path
    probe = ProbeRun(platform=converter_versions(directory))
    versions = ", ".join(f"{name} {version}" for name, version in probe.platform.items())
    for done, api in enumerate(apis):
        _show_progress(done, len(apis), api)
        results = run_converter_tests(api, converter, directory, settings.evidence.probe.timeout)
        probe.results += (replace(result, version=versions) for result in results)
    _show_progress(len(apis), len(apis), "")
    return probe


def _show_progress(done: int, total: int, current: str) -> None:
    """One line that rewrites itself on a terminal, and about twenty lines in a log."""
    line = f"probing {done + 1}/{total} {current!a:.70}".replace("'", "") if done < total else ""
    if sys.stderr.isatty():
        print(f"\r\x1b[K{line}", end="", file=sys.stderr, flush=True)
    elif line and done % max(1, total // 20) == 0:
        print(line, file=sys.stderr, flush=True)
