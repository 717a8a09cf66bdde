"""Where the target branch's rules and the bot's settings get in each other's way."""

from collections.abc import Iterator
from functools import partial

from docsbot.bot.doctor.checkup import Checkup
from docsbot.model.diagnosis import Diagnosis, DiagnosisTemplate
from docsbot.model.messages import Message

MERGING = Message("Merge rules", "合入规则")

_ok, _warning, _problem = (partial(DiagnosisTemplate, MERGING, state) for state in ("ok", "warning", "problem"))
THREADS = Message(
    "Every thread must be resolved before a merge, so docsbot's comments on lines block it, warnings too.",
    "合入前必须解决全部评审意见，因此 docsbot 的行内意见（包括警告）会阻止合入。",
)
NO_THREADS = Message("Set `bot.max_inline: 0` to open none.", "设置 `bot.max_inline: 0` 即可不发行内意见。")
THREADS_BLOCK, THREADS_BLOCK_TRIAL = _warning(THREADS, NO_THREADS), _problem(THREADS, NO_THREADS)
SIGNED = _warning(
    Message("Commits must be signed, and docsbot's are not.", "提交必须签名，而 docsbot 的提交没有签名。"),
    Message(
        "Set `bot.push: false`, so that authors apply its patches.", "请设置 `bot.push: false`，由作者自行应用补丁。"
    ),
)
QUEUE_STALLS = _problem(
    Message(
        "The merge queue requires the status, and no workflow sets it there.",
        "合并队列要求 `docsbot` 状态检查通过，但没有工作流在队列中设置该状态。",
    ),
    Message(
        "Add the `merge_group` job that `docsbot init` writes into `docsbot-review.yml`.",
        "请添加 `docsbot init` 写入 `docsbot-review.yml` 的 `merge_group` 任务。",
    ),
)
NEVER_SET = _problem(
    Message(
        "The status `docsbot` is required, but `bot.status` is off.",
        "分支规则要求 `docsbot` 状态检查通过，但 `bot.status` 已关闭。",
    ),
    Message("Turn the setting on, or drop the requirement.", "请开启 `bot.status`，或在分支规则中取消这项要求。"),
)
NO_LATE_COMMENTS = _warning(
    Message(
        "Merged pull requests take no comments, so `/docsbot backport` must come before the merge.",
        "已合入的 PR 不能评论，因此 `/docsbot backport` 必须在合入前发送。",
    ),
    Message("Allow comments after a merge in the pull request settings.", "请在 Pull Request 设置中允许合入后评论。"),
)
REQUIRED = _ok(
    Message(
        "The status `docsbot` is required, so errors block a merge.",
        "分支规则要求 `docsbot` 状态检查通过，有错误时无法合入。",
    )
)
NOT_REQUIRED = _ok(
    Message(
        "The status `docsbot` is not required, so errors do not block a merge.",
        "分支规则不要求 `docsbot` 状态检查通过，有错误时仍可合入。",
    )
)
NO_CONFLICT = _ok(Message("None gets in docsbot's way.", "没有与 docsbot 冲突的规则。"))


def check(checkup: Checkup) -> Iterator[Diagnosis]:
    rules, bot = checkup.inspector.merge_rules(), checkup.settings.bot
    serves_queue = any("merge_group" in workflow.triggers for workflow in checkup.workflows.values())
    cases = {
        THREADS_BLOCK_TRIAL if bot.trial else THREADS_BLOCK: rules.resolved_threads
        and bot.comment
        and bot.inline_limit,
        SIGNED: rules.signed_commits and bot.push,
        QUEUE_STALLS: rules.merge_queue and rules.required_status and not serves_queue,
        REQUIRED if bot.status else NEVER_SET: rules.required_status,
        NOT_REQUIRED: rules.required_status is False,
        NO_LATE_COMMENTS: not rules.comments_after_merge,
    }
    yield from [template() for template, applies in cases.items() if applies] or [NO_CONFLICT()]
