"""Whether the machine, the token and git can do what a review needs."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from docsbot.bot.commands.push import REFUSED, fork_obstacle
from docsbot.bot.doctor.checkup import UNEXPECTED, Checkup, reason_of
from docsbot.bot.fetch import fetch_pull, governing_text
from docsbot.forges.transport import AccessError, ForgeError, NotFoundError, TemporaryError, UnauthorizedError
from docsbot.git import Repository, graph
from docsbot.git.machine import OLDEST_GIT, default_hash, git_version
from docsbot.git.remote import TransferError
from docsbot.model.diagnosis import Diagnosis, DiagnosisTemplate
from docsbot.model.errors import DocsbotError
from docsbot.model.messages import Message, Text, Trusted
from docsbot.model.settings import SETTINGS_FILE
from docsbot.model.settings.loading import load_settings

FEW_REQUESTS = 100

MACHINE, IDENTITY = Message("Machine", "运行环境"), Message("Identity", "身份")
READS, GIT, SETTINGS = Message("Reads", "读取"), Message("Git", "Git"), Message("Settings", "配置")

UPGRADE = Message("Install git {needed} or later.", "请安装 git {needed} 或更高版本。")
GIT_FITS = DiagnosisTemplate(
    MACHINE,
    "ok",
    Message("git is {version}, and its default hash is {hash}.", "git 版本为 {version}，默认哈希算法为 {hash}。"),
)
GIT_TOO_OLD = DiagnosisTemplate(
    MACHINE, "problem", Message("git {version} is too old.", "git {version} 版本过低。"), UPGRADE
)
GIT_OLD_FOR_TRIAGE = DiagnosisTemplate(
    MACHINE,
    "warning",
    Message("git {version} is too old for triage.", "git {version} 版本过低，无法运行 triage。"),
    UPGRADE,
)

UNREADABLE = Message("The pull request cannot be read: {reason}", "无法读取此 PR：{reason}")
NEW_TOKEN = Message("The token is wrong or has expired. Make a new one.", "令牌有误或已过期，请重新生成。")
GRANT_READ = Message(
    "Check the address, and let the token read the contents, pull requests, statuses and Actions.",
    "请检查地址，并授予令牌读取代码、PR、提交状态和 Actions 的权限。",
)
TRY_AGAIN = Message("Check the network, and try again.", "请检查网络后重试。")
REPORT = Message("Please report this to docsbot's maintainers.", "请向 docsbot 的维护者反馈。")

SPEAKS_AS = DiagnosisTemplate(IDENTITY, "ok", Message("The bot is {login}: {kind}.", "机器人账号为 {login}：{kind}。"))
SETS_STATUS = DiagnosisTemplate(IDENTITY, "ok", Message("It may set the status.", "有权设置状态。"))
SETS_NO_STATUS = DiagnosisTemplate(
    IDENTITY,
    "problem",
    Message("It may not set the status.", "无权设置状态。"),
    Message("It needs {access}.", "机器人账号需要{access}。"),
)
MAY_SET_STATUS = DiagnosisTemplate(
    IDENTITY,
    "unknown",
    Message("Only a write would show whether it may set the status.", "无法在不写入的情况下确认是否有权设置状态。"),
    Message("The token that reviews needs {access}.", "用于评审的令牌需要{access}。"),
)
LEFT = Message("{count} requests are left before the rate limit.", "触发限流前还可发送 {count} 次请求。")
SHARED_LIMIT = Message("Give the bot an account of its own, or use an App.", "请为机器人单独建一个账号，或改用 App。")

ALL_READ = DiagnosisTemplate(
    READS, "ok", Message("All {count} kinds of request gave what docsbot expects.", "{count} 种请求的响应均符合预期。")
)
READ_FAILED = Message("{call} failed: {reason}", "{call} 失败：{reason}")

FETCHED = DiagnosisTemplate(
    GIT,
    "ok",
    Message(
        "Fetched the head {head}, {target} and their merge base.", "已获取最新提交 {head}、{target} 及二者的合并基点。"
    ),
)
NOT_FETCHED = Message("The pull request cannot be fetched: {reason}", "无法获取此 PR：{reason}")
REF_LAGS = DiagnosisTemplate(
    GIT,
    "warning",
    Message("{ref} is not at the head that the API names.", "{ref} 与 API 给出的最新提交不一致。"),
    Message(
        "It should catch up shortly. Until then docsbot reads the branch.",
        "稍后应会同步，在此之前 docsbot 会直接读取源分支。",
    ),
)
CAN_PUSH = DiagnosisTemplate(
    GIT,
    "ok",
    Message(
        "A dry run of a push to {repository} was let in. It does not test the branch's rules.",
        "向 {repository} 试推送成功（不涉及分支保护规则）。",
    ),
)
CANNOT_PUSH = DiagnosisTemplate(
    GIT,
    "warning",
    Message("docsbot cannot push to this branch: {reason}{detail}", "docsbot 无法推送到此分支：{reason}{detail}"),
    Message("Commands will reply with a patch instead.", "执行命令时，docsbot 会改为在回复中附上补丁。"),
)

SETTINGS_READ = DiagnosisTemplate(SETTINGS, "ok", Message("They are valid, and name docs.", "配置有效，且已指定文档。"))
BAD_SETTINGS = DiagnosisTemplate(
    SETTINGS,
    "problem",
    Message("{reason}", "{reason}"),
    Message("Correct that on the target branch, or on the default branch.", "请在目标分支或默认分支上改正。"),
)
NO_DOCS = DiagnosisTemplate(
    SETTINGS,
    "problem",
    Message(
        "There is no {file} for this target branch, or it names no docs.",
        "目标分支没有可用的 {file}，或其中未指定文档。",
    ),
    Message("Run `docsbot init`, and commit what it writes.", "请运行 `docsbot init`，并提交生成的文件。"),
)


def machine() -> Iterator[Diagnosis]:
    version = git_version(Repository(Path()))
    if version < graph.OLDEST_GIT:
        template = GIT_TOO_OLD if version < OLDEST_GIT else GIT_OLD_FOR_TRIAGE
        yield template(version=_dotted(version), needed=_dotted(graph.OLDEST_GIT))
    else:
        yield GIT_FITS(version=_dotted(version), hash=default_hash())


def _dotted(version: tuple[int, int]) -> Trusted:
    return Trusted(".".join(map(str, version)))


def unreadable(error: DocsbotError) -> Diagnosis:
    return Diagnosis(IDENTITY, "problem", UNREADABLE(reason=reason_of(error)), _remedy(error))


def _remedy(error: Exception) -> Text | None:
    if isinstance(error, UnauthorizedError):
        return NEW_TOKEN()
    if isinstance(error, AccessError | NotFoundError):
        return GRANT_READ()
    if isinstance(error, TemporaryError):
        return TRY_AGAIN()
    # docsbot's other errors name their own remedy.
    return None if isinstance(error, DocsbotError) and not isinstance(error, ForgeError) else REPORT()


def identity(checkup: Checkup) -> Iterator[Diagnosis]:
    account = checkup.inspector.account()
    yield SPEAKS_AS(login=checkup.login, kind=account.kind)
    template = {True: SETS_STATUS, False: SETS_NO_STATUS, None: MAY_SET_STATUS}[account.may_set_status]
    if checkup.settings.bot.status:
        yield template(access=checkup.forge.status_access)
    if (left := account.requests_left) is not None:
        is_low = left < FEW_REQUESTS
        yield Diagnosis(IDENTITY, "warning" if is_low else "ok", LEFT(count=left), SHARED_LIMIT() if is_low else None)


def reads(checkup: Checkup) -> Iterator[Diagnosis]:
    """Each kind of read that a review, a command or triage makes, once."""
    forge, pull, evidence = checkup.forge, checkup.pull, checkup.settings.evidence
    calls: dict[str, Callable[[], object]] = {
        "events": partial(forge.conversation, pull.number, events=True),
        "open pull requests": lambda: checkup.open_pulls.extend(forge.open_pulls()),
        "statuses": forge.unreviewed_pulls,
        "pull requests by branch": partial(forge.pulls_from, pull.head_branch, pull.base_branch),
        "commits": partial(forge.commits, pull.number),
        "files": partial(forge.patches, pull.number),
        "collaborators": partial(forge.can_write, pull.author),
    }
    if evidence.workflow:
        calls["workflow runs"] = partial(forge.workflow_run, pull, evidence.workflow)
    if other := evidence.matchers.repository:
        calls[other] = lambda: forge.sibling(other) and forge.pulls_mentioning(pull, other)
    found = []
    for name, call in calls.items():
        try:
            call()
        except UNEXPECTED as error:
            found.append(Diagnosis(READS, "problem", READ_FAILED(call=name, reason=reason_of(error)), _remedy(error)))
    yield from found or [ALL_READ(count=len(calls))]


def git(checkup: Checkup) -> Iterator[Diagnosis]:
    forge, pull, clone = checkup.forge, checkup.pull, checkup.clone
    ref = forge.head_ref(pull.number)
    try:
        # The settings are read afterwards, so that a mistake in them hides no other fault.
        checkup.fetched = fetched = fetch_pull(forge, pull, clone, checkup.settings)
        is_current = clone.remote_refs(forge.remote(pull.repository), ref)[0].get(ref) == pull.head_sha
    except DocsbotError as error:
        yield Diagnosis(GIT, "problem", NOT_FETCHED(reason=reason_of(error)), _remedy(error))
        return
    try:
        if not checkup.has_own_settings:
            checkup.settings = load_settings(governing_text(fetched.change.tip, fetched.default))
        yield SETTINGS_READ() if checkup.settings.has_docs else NO_DOCS(file=SETTINGS_FILE)
    except DocsbotError as error:
        yield BAD_SETTINGS(reason=reason_of(error))
    yield FETCHED(head=pull.head_sha[:12], target=pull.base_branch) if is_current else REF_LAGS(ref=ref)
    if checkup.settings.bot.push and pull.state == "open":
        yield _push(checkup)


def _push(checkup: Checkup) -> Diagnosis:
    pull = checkup.pull
    if obstacle := fork_obstacle(pull):
        return CANNOT_PUSH(reason=obstacle, detail=Trusted(""))
    assert pull.head_repository
    remote = checkup.forge.remote(pull.head_repository)
    try:
        checkup.clone.push(remote, pull.head_sha, pull.head_branch, expected=pull.head_sha, dry_run=True)
    except TransferError as error:
        return CANNOT_PUSH(reason=REFUSED, detail=Trusted(f" {reason_of(error)}"))
    return CAN_PUSH(repository=pull.head_repository)
