"""What the words of support tables usually mean. `init` proposes those that a project uses."""

from docsbot.model.settings.support import SupportSettings
from docsbot.pages.vocabulary import Level

USUAL = SupportSettings(
    supported=(
        *("✅", "✔", "✓", "☑", "√", "🟢", ":white_check_mark:", ":heavy_check_mark:", "Y", "Yes", "Supported", "Full"),
        *("Fully supported", "Functional", "Implemented", "Stable", "Works", "Done", "OK", "是", "支持", "已支持"),
    ),
    unsupported=(
        *("❌", "✘", "✗", "✕", "✖", "×", "🔴", "⛔", "🚫", "🚧", ":x:", "N", "No", "Not supported", "Unsupported"),
        *("Not implemented", "Not yet", "None", "Missing", "Planned", "WIP", "TODO"),
        *("否", "不支持", "暂不支持", "计划中"),
    ),
    partial=("🟠", "⚠", ":warning:", "P", "Partial", "Partially", "Partially supported", "Limited", "部分支持"),
    experimental=("🧪", "Experimental", "Preview", "Beta", "Alpha", "实验性", "试验性"),
    unknown=("❔", "❓", "?", "TBD", "Unknown", "Untested", "Not tested", "N/A", "未测试", "未验证"),
    dtypes={
        "fp64": ("float64", "double", "f64"),
        "fp32": ("float32", "float", "f32"),
        "fp16": ("float16", "half", "f16"),
        "bf16": ("bfloat16",),
        "fp8": ("float8",),
        "fp4": (),
        **{f"{sign}int{bits}": () for sign in ("", "u") for bits in (4, 8, 16, 32, 64)},
        "bool": ("boolean",),
        "string": (),
        "complex64": (),
        "complex128": (),
    },
)

OPPOSITES = ("✅ ❌", "✔ ✘", "✓ ✗", "√ ×", "🟢 🔴", "Y N", "Yes No", "Supported Unsupported", "是 否", "支持 不支持")

LEGEND: tuple[tuple[Level, str], ...] = (
    ("unknown", r"not (?:yet )?(?:tested|verified)|untested|unknown|need\w* test|\btbd\b|未(?:测试|验证)"),
    ("experimental", r"experiment|\bbeta\b|preview|[实试]验"),
    ("partial", r"partial|limited|fall(?:s|ing)? ?back|defaults? to|部分|回退"),
    ("unsupported", r"\bno\b|\bnot\b|unsupported|planned|progress|\bwip\b|[不未]支持|计划"),
    ("supported", r"\byes\b|support|\bfull|implemented|支持"),
)
"""What a page's legend says of a mark, by the first of these that it holds."""

TOPIC = r"support|compatib|coverage|matrix|支持|兼容"
"""In a page's path or a heading, it says that the tables below are about support."""
API_LABEL = (
    r"\b(?:apis?|ops?|operators?|operations?|functions?|methods?|layers?|models?|features?)\b|算子|接口|模型|特性"
)
STATUS_LABEL = r"support|implement|支持"
VAGUE_STATUS_LABEL = r"\bstat(?:us|e)\b|availab|状态"
NOTES_LABEL = r"\bnotes?\b|restrict|limitation|constraint|caveat|comment|remark|说明|备注|限制|约束"
