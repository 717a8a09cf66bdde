"""Reports with their messages rendered, for tests that read them."""

from msgspec import Struct
from msgspec.structs import asdict, replace

from docsbot.model.messages import Text


def in_words(report, family=""):
    """The report in its own language, with only the findings of one family."""

    def rendered(value):
        if isinstance(value, Text):
            return str(value.render(report.language))
        if isinstance(value, Struct):
            return replace(value, **{name: rendered(field) for name, field in asdict(value).items()})
        return tuple(map(rendered, value)) if isinstance(value, tuple) else value

    return rendered(replace(report, findings=tuple(each for each in report.findings if each.rule.startswith(family))))
