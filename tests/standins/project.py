"""A small project to put on a stand-in, and the bot run on it within the test's own process."""

from docsbot.bot.review import Options, update_pull_request
from docsbot.forges import locate

SETTINGS = "extends: ascend\nlanguage: en\nversions:\n  dirs: [docs/pytorch_*]\n"
PAGES = [f"docs/pytorch_{version}/torch.md" for version in ("2-7-1", "2-11-0", "2-12-0")]
OLDEST, MIDDLE, NEWEST = PAGES

GUIDE_SETTINGS = "extends: paddle\nlanguage: en\n"
GUIDE = "docs/guides/tour_cn.rst"
LABELLED = {"docs/guides/start_cn.rst": ".. _start:\n\n开始\n====\n\n正文。\n"}


def page(var="否|-", mean="是|-"):
    """A support table. Each argument is the status and the notes of that API."""
    rows = {"abs": "是|-", "mean": mean, "sum": "是|-", "var": var}
    body = "".join(f"|torch.{name}|{cells}|\n" for name, cells in rows.items())
    return f"# torch\n\n|API名称|是否支持|限制与说明|\n|--|--|--|\n{body}"


SUPPORTED = page(var="是|-")
ONE_VERSION = {NEWEST: SUPPORTED}
ALL_VERSIONS = dict.fromkeys(PAGES, SUPPORTED)


def start(forge, more_settings=""):
    """Three versions, in none of which `torch.var` is supported."""
    files = {".docsbot.yml": SETTINGS + more_settings, "src/main.py": "", **dict.fromkeys(PAGES, page())}
    return forge.commit(files)


def guide(*lines):
    return "导览\n====\n\n" + "".join(f"{line}\n\n" for line in lines) + "结束。\n"


def faulty(number):
    """A line with an error that has a suggestion."""
    return f"第 {number} 步请参考 :ref:`_start` 。"


def cured(number):
    return faulty(number).replace("`_start", "`start")


def start_guides(forge, more_settings=""):
    return forge.commit({".docsbot.yml": GUIDE_SETTINGS + more_settings, GUIDE: guide(), **LABELLED})


def connect(forge, **environment):
    return locate(forge.repository_url, {**forge.environment, **environment})[0]


def update(pull, **options):
    return update_pull_request(connect(pull.forge), pull.number, Options(**options))


def command(pull, text, by=None):
    """Comment, run the bot, and return the text of its reply."""
    before = len(pull.answers)
    pull.comment(text, by)
    update(pull)
    (answer,) = pull.answers[before:]
    return answer.body.partition("-->")[2]


def assert_settled(pull):
    """Another run tries no write."""
    before = len(pull.forge.writes)
    update(pull)
    assert pull.forge.writes[before:] == []
