"""Support pages in each layout, and repositories with several versions of them."""

from docsbot.model.settings.loading import load_settings
from docsbot.pages.page import Page
from docsbot.pages.vocabulary import Vocabulary

SETTINGS = "extends: ascend\nlanguage: en\nversions:\n  dirs: [docs/pytorch_*]\n"
VOCABULARY = Vocabulary(load_settings(SETTINGS).support)
VERSIONS = ("2.7.1", "2.9.0", "2.10.0")
OLDEST, MIDDLE, NEWEST = VERSIONS
A2, A3, DT = HARDWARE = ("Atlas A2 训练系列产品", "Atlas A3 训练系列产品", "Ascend 950DT")


def parse(text):
    return Page(text, VOCABULARY)


def path(version, page="torch.md"):
    return f"docs/pytorch_{version.replace('.', '-')}/{page}"


def link(name):
    """`<V>` becomes each version's own number."""
    return f"[{name}](https://pytorch.org/docs/<V>/generated/{name}.html)"


def row(name, status="是", notes="-"):
    return f"|{link(name)}|{status}|{notes}|"


def table(*rows, intro="以下接口已经过验证。"):
    return "\n".join(["# torch", "", intro, "", "|API名称|是否支持|限制与说明|", "|--|--|--|", *rows, ""])


def _body(name, status, notes):
    if len(status) == len(HARDWARE) and set(status) <= set("✔✘"):
        marks = "".join(f"\n| <term>{kind}</term> | {mark} |" for kind, mark in zip(HARDWARE, status, strict=True))
        stated = f"**支持情况**：\n\n| 硬件 | 是否支持 |\n| ---- | :----: |{marks}"
    else:
        stated = f"**是否支持**：{status}"
    fields = ['<div style="margin-left: 2em">', f"**原生文档**：{link(name)}", stated]
    return [*fields, *[f"**限制与说明**：{notes}"] * bool(notes)]


def section(name, status="✔✔✔", notes="", members=()):
    title = f"### <code><i>class</i></code> {name}" if members else f"### {name}"
    return "\n\n".join([title, *_body(name, status, notes), *members, "</div>"])


def member(name, status="✔✔✔", notes=""):
    return "\n\n".join([f'> <font size="3">{name.rpartition(".")[2]}()</font>', *_body(name, status, notes), "</div>"])


def sections(*parts):
    return "\n\n".join(["# torch", *parts]) + "\n"


def at(version, text):
    return text and text.replace("<V>", version.rpartition(".")[0])


def copies(text, versions=VERSIONS, page="torch.md"):
    """The page in each of the versions; None deletes it."""
    versions = [versions] if isinstance(versions, str) else versions
    return {path(version, page): at(version, text) for version in versions}


def propose(repo, base, head, settings=SETTINGS):
    """Text stands for that page in every version at the base, and in the newest at the head."""
    base = copies(base) if isinstance(base, str) else base
    repo.propose({".docsbot.yml": settings, **base}, copies(head, NEWEST) if isinstance(head, str) else head)


def found(report, family=""):
    """Rule, severity and API of the findings, evidence aside, without repeats."""
    findings = [f for f in report["findings"] if f["rule"].startswith(family) and not f["rule"].startswith("evidence/")]
    return sorted({(f["rule"], f["severity"], f["api"]) for f in findings}, key=str)


def sync(repo, *arguments):
    done = repo.docsbot("sync", "--base", "main", *arguments)
    assert done.returncode in (0, 1), done.stderr
    return done


def changed_by_sync(repo):
    return sorted(line.split()[-1] for line in repo.git("status", "--porcelain", "-uall").splitlines())
