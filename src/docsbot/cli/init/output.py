"""What `init` tells the maintainer."""

from collections.abc import Iterable, Iterator, Sequence
from posixpath import dirname

from docsbot.cli.init.replay import Replayed
from docsbot.forges.workflows import PROBE_WORKFLOW, SOURCE_VARIABLE, UPDATE_WORKFLOW
from docsbot.model.messages import Language, Message, Trusted, listing, quote, shortened
from docsbot.model.paths import is_text, matches
from docsbot.model.report import Report
from docsbot.model.settings import SETTINGS_FILE, Settings
from docsbot.model.tree import Tree
from docsbot.render.causes import grouped
from docsbot.render.terminal import printable
from docsbot.render.verdict import headline
from docsbot.site.support_discovery import count_entries
from docsbot.site.versions import find_sets

LONGEST_SUBJECT = 72
MOST_VERSIONS = 8
MOST_BRANCHES = 5
FAILED, WARNED, CLEAN = "✗!✓"

PRESET = Message("Preset: {preset}.", "预设：{preset}。")
VERSIONS = Message("Versions in {place}: {versions}.", "{place} 中的版本：{versions}。")
NO_VERSIONS = Message("No committed directory matches {patterns}.", "没有与 {patterns} 匹配的已提交目录。")
ARCHIVES = Message("Left out as archives: {archives}.", "已略过归档目录：{archives}。")
POLICIES = {
    "all": Message("An edit must reach every version.", "修改须同步到全部版本。"),
    "forward": Message("An edit must reach every newer version.", "修改须同步到所有更新的版本。"),
}
DOCS = Message("Docs: {globs}.", "文档：{globs}。")
BRANCHES = Message(
    "Release branches: {branches}. Comment `/docsbot backport BRANCH` on a pull request to carry its edits there.",
    "版本分支：{branches}。在 PR 中评论 `/docsbot backport 分支名`，即可把修改回合到该分支。",
)
ENTRIES = Message("Support entries read from {place}: {count}.", "从 {place} 读到 {count} 个支持情况条目。")
NO_PAGES = Message("No committed page matches {patterns}.", "没有与 {patterns} 匹配的已提交页面。")

WROTE = Message("Wrote {path}.", "已写入 {path}。")
WOULD_WRITE = Message("Would write {path}.", "将写入 {path}。")
KEPT = Message("Kept {path}, which is there already.", "{path} 已存在，未改动。")
ASSUMED_GITHUB = Message(
    "The remotes name no forge, so the workflows are for GitHub. For GitCode, pass `--forge gitcode`.",
    "无法从远程地址判断平台，已按 GitHub 生成工作流。如使用 GitCode，请加上 `--forge gitcode`。",
)

LOOKING_BACK = Message(
    "What docsbot would have said on the latest docs commits:", "对最近的文档提交，docsbot 会给出以下结论："
)
NO_HISTORY = Message("There are no docs commits to look back on yet.", "还没有可供回顾的文档提交。")
SHALLOW = Message(
    "This clone is shallow. `git fetch --unshallow` brings the older commits.",
    "这是浅克隆，运行 `git fetch --unshallow` 可获取更早的提交。",
)
NOT_CHECKED = Message("Could not be checked: {reason}", "无法检查：{reason}")
TALLY = Message(
    "{failed} would have failed, {warned} passed with warnings and {clean} passed without.",
    "其中 {failed} 个不会通过，{warned} 个通过但有警告，{clean} 个直接通过。",
)
IN_FULL = Message("To read one report in full: {command}", "查看某个提交的完整报告：{command}")

NEXT = Message("Next:", "接下来：")
SET_SOURCE = Message(
    "In the repository's Actions settings, set the variable {name} to where pip can install docsbot from, "
    "such as `git+https://HOST/OWNER/docsbot@COMMIT`.",
    "在仓库的 Action 设置中，把变量 {name} 设为 docsbot 的 pip 安装地址，"
    "例如 `git+https://HOST/OWNER/docsbot@COMMIT`。",
)
SET_TOKEN = Message(
    "Add an account for the bot as a Maintainer, and store its token as the secret `DOCSBOT_TOKEN`. "
    "If strangers open pull requests, prefer `docsbot serve`: forks' jobs have been reported to read secrets.",
    "为机器人添加一个 Maintainer 账号，并把它的令牌保存为密钥 `DOCSBOT_TOKEN`。"
    "如有外部贡献者提交 PR，建议改用 `docsbot serve`：曾有报告称 fork 的任务能读到密钥。",
)
FIT_PROBE = Message("Fit the runner and the framework in {path}.", "按项目情况修改 {path} 中的运行环境和框架。")
NAME_PROBE = Message("Set {setting} in {path}.", "在 {path} 中设置 {setting}。")
COMMIT = Message("Commit these files to the default branch.", "把这些文件提交到默认分支。")
SERVE = Message("Run `docsbot serve`, and add its webhook.", "运行 `docsbot serve`，并为其添加 Webhook。")
REQUIRE = {
    "github": Message("To block merging, require the status `docsbot`.", "如需阻止合入，请把状态 `docsbot` 设为必需。"),
    "gitcode": Message(
        "To block merging, require the label `docsbot-passed`.", "如需阻止合入，请要求 PR 带有 `docsbot-passed` 标签。"
    ),
}
ALLOW_PULLS = Message(
    "In the repository's Actions settings, allow workflows to create pull requests.",
    "在仓库的 Action 设置中，允许工作流创建 PR。",
)
DOCTOR = Message(
    "Open a pull request, and check the set-up with `docsbot doctor PR_URL`, "
    "or by running the workflow `docsbot doctor`.",
    "提交一个 PR，然后运行 `docsbot doctor PR_URL` 或手动运行 `docsbot doctor` 工作流，检查配置是否就绪。",
)
DOCTOR_BY_SERVER = Message(
    "Open a pull request, and check the set-up with `docsbot doctor PR_URL`.",
    "提交一个 PR，然后运行 `docsbot doctor PR_URL`，检查配置是否就绪。",
)
TRIAGE = Message(
    "Each day docsbot also reminds the authors of stalled docs pull requests. `triage.enabled: false` stops that.",
    "docsbot 每天还会提醒停滞的文档 PR 的作者，设置 `triage.enabled: false` 可关闭。",
)


def layout_lines(snapshot: Tree, settings: Settings, archives: Sequence[str], branches: Sequence[str]) -> Iterator[str]:
    language, versions = settings.language, settings.versions
    if settings.extends:
        yield PRESET.format(language, preset=settings.extends)
    for patterns, found in zip((versions.dirs, *versions.other_sets), find_sets(snapshot, versions), strict=True):
        labels = [
            quote(version.label if version.number else version.directory) for version in found if not version.frozen
        ]
        if len(labels) > MOST_VERSIONS:
            labels[1 : 2 - MOST_VERSIONS] = [Trusted("…")]
        if labels:
            yield VERSIONS.format(
                language, place=dirname(found[0].directory) or ".", versions=listing(labels, language)
            )
        elif patterns:
            yield NO_VERSIONS.format(language, patterns=patterns)
    if archives:
        yield ARCHIVES.format(language, archives=archives)
    if versions.dirs:
        yield POLICIES[versions.policy].format(language)
    if settings.docs and not settings.extends:
        yield DOCS.format(language, globs=settings.docs)
    if branches:
        older = [Trusted("…")] * (len(branches) > MOST_BRANCHES)
        yield BRANCHES.format(language, branches=[*older, *branches[-MOST_BRANCHES:]])
    yield from _entry_lines(snapshot, settings)


def _entry_lines(snapshot: Tree, settings: Settings) -> Iterator[str]:
    """How many entries the newest version has, and each page that the settings name."""
    support, language = settings.support, settings.language
    newest = find_sets(snapshot, settings.versions)[0][-1:] if support.labels.api else []
    for version in newest:
        counts = count_entries(snapshot, filter(is_text, snapshot.files(version.directory)), support)
        yield ENTRIES.format(language, place=version.directory or ".", count=sum(counts.values()))
    paths = list(filter(is_text, snapshot.files())) if support.pages else []
    for path, count in count_entries(
        snapshot, (path for path in paths if matches(path, support.pages)), support
    ).items():
        yield ENTRIES.format(language, place=path, count=count)
    if idle := [pattern for pattern in support.pages if not any(matches(path, [pattern]) for path in paths)]:
        yield NO_PAGES.format(language, patterns=idle)


def history_lines(commits: Iterable[Replayed], language: Language, *, can_repeat: bool) -> Iterator[str]:
    """`can_repeat` says that the settings are on disk, for a command to read."""
    marked: dict[str, list[str]] = {FAILED: [], WARNED: [], CLEAN: []}
    for index, item in enumerate(commits):
        if index == 0:
            yield LOOKING_BACK.format(language)
        mark, lines = _verdict(item.outcome, language)
        marked[mark].append(item.commit)
        subject = shortened(item.subject, LONGEST_SUBJECT)
        yield f"{mark} {item.commit} {printable(subject)}"
        yield from (f"    {printable(line)}" for line in lines)
    failed, warned, clean = map(len, marked.values())
    tally = TALLY if failed or warned or clean else NO_HISTORY
    yield tally.format(language, failed=failed, warned=warned, clean=clean)
    if can_repeat and (commit := next(iter(marked[FAILED] + marked[WARNED]), None)):
        yield IN_FULL.format(
            language, command=f"docsbot check --config {SETTINGS_FILE} --base {commit}~ --head {commit}"
        )


def _verdict(outcome: Report | str, language: Language) -> tuple[str, list[str]]:
    """The commit's mark, and its verdict with the gravest finding."""
    if isinstance(outcome, str):
        return FAILED, [NOT_CHECKED.format(language, reason=outcome)]
    gravest = next((group[0] for group in grouped(outcome.findings) if group[0].severity != "note"), None)
    if gravest is None:
        return CLEAN, [headline(outcome)]
    return FAILED if outcome.failed else WARNED, [
        headline(outcome),
        f"{gravest.path}:{gravest.line}: {gravest.message.render(language)}",
    ]


def step_lines(settings: Settings, forge: str, workflows: dict[str, str], *, by_server: bool) -> Iterator[str]:
    """`workflows` has the text of each new one."""
    language, steps = settings.language, []
    if any(f"vars.{SOURCE_VARIABLE}" in text for text in workflows.values()):
        steps.append(SET_SOURCE.format(language, name=SOURCE_VARIABLE))
    if any("secrets.DOCSBOT_TOKEN" in text for text in workflows.values()):
        steps.append(SET_TOKEN.format(language))
    if probe := next((path for path in workflows if path.endswith(PROBE_WORKFLOW)), None):
        steps.append(FIT_PROBE.format(language, path=probe))
        if forge == "github" and not settings.evidence.workflow:
            steps.append(
                NAME_PROBE.format(language, setting=f"evidence.workflow: {PROBE_WORKFLOW}", path=SETTINGS_FILE)
            )
    if update := next((path for path in workflows if path.endswith(UPDATE_WORKFLOW)), None):
        steps += [FIT_PROBE.format(language, path=update), ALLOW_PULLS.format(language)]
    steps += [COMMIT.format(language), *([SERVE.format(language)] if by_server else [])]
    steps += [] if settings.bot.trial else [REQUIRE[forge].format(language)]
    steps.append((DOCTOR_BY_SERVER if by_server else DOCTOR).format(language))
    yield NEXT.format(language)
    yield from (f"{number}. {step}" for number, step in enumerate(steps, 1))
    is_quiet = settings.bot.trial or settings.triage.enabled is False
    if not is_quiet and any("docsbot triage" in text for text in workflows.values()):
        yield TRIAGE.format(language)
