"""What `docsbot init` writes and says."""

import json
import shlex

import pytest

from tests.cli.init.sites import CHINESE, EDITED, TEXT, init, pages, settings_of
from tests.helpers.repos import Repo

OLD, NEW = "docs/1.0/install.md", "docs/2.0/install.md"
SOURCE = "git+https://git.example.invalid/tools/docsbot@0123abc"
REVIEW = ".github/workflows/docsbot-review.yml"


@pytest.fixture
def site(repo):
    repo.commit(pages("docs/1.0", "docs/2.0"), "Start")
    return repo


def written(repo):
    return repo.git("ls-files", "--others").splitlines()


def test_from_nothing_to_a_comment_on_a_pull_request(site, forge):
    site.git("remote", "add", "origin", f"git@{forge.name}.example.invalid:project/docs.git")
    printed = init(site, "--source", SOURCE)
    workflows = [path for path in written(site) if path != ".docsbot.yml"]
    assert {path.rpartition("/")[0] for path in workflows} == {f".{forge.name}/workflows"}
    assert "reminds the authors" in printed
    assert SOURCE in "".join(map(site.read, workflows))
    assert ("DOCSBOT_TOKEN" in printed, "DOCSBOT_SOURCE" in printed) == (forge.name == "gitcode", False)

    forge.commit({path: site.read(path) for path in site.git("ls-files", "--cached", "--others").splitlines()})
    pull = forge.open_pull({OLD: EDITED})
    assert forge.docsbot("review", pull.url).returncode == 0
    assert "/docsbot sync-versions" in pull.summary.body


def test_with_no_source_the_workflows_read_a_variable_and_the_user_is_told(site):
    printed = init(site)
    assert "${{ vars.DOCSBOT_SOURCE }}" in site.read(REVIEW)
    assert "set the variable `DOCSBOT_SOURCE`" in printed
    assert "--forge gitcode" in printed


def test_the_source_is_where_docsbot_itself_was_installed_from(site, tmp_path, monkeypatch):
    (record := tmp_path / "path/docsbot-0.1.dist-info").mkdir(parents=True)
    origin = {"url": SOURCE[4:].partition("@")[0], "vcs_info": {"vcs": "git", "commit_id": "0123abc"}}
    (record / "direct_url.json").write_text(json.dumps(origin))
    monkeypatch.setenv("PYTHONPATH", str(record.parent))
    init(site)
    assert SOURCE in site.read(REVIEW)


def test_nothing_is_overwritten_and_existing_settings_are_the_ones_tried(site):
    own = {".docsbot.yml": "\ufeffversions:\r\n  dirs: [docs/*]\r\n", REVIEW: "name: mine\n"}
    site.commit({NEW: EDITED, **own})
    printed = init(site)
    assert {path: site.read(path) for path in own} == own
    assert (printed.count("Kept"), "1 passed with warnings" in printed) == (2, True)
    assert "Wrote" not in init(site)
    assert "never changed" in init(site, "--trial", expect=2)


def test_a_dry_run_shows_the_settings_and_writes_nothing(site):
    assert "docs/[0-9]*" in init(site, "--dry-run")
    assert written(site) == []


def test_options_reach_the_settings(site):
    assert "triage.enabled" not in init(site, "--trial", "--probe", "--source", SOURCE, "--language", "zh")
    settings = settings_of(site)
    assert (settings.bot.trial, settings.language) == (True, "zh")
    assert f".github/workflows/{settings.evidence.workflow}" in written(site)


def test_the_weekly_update_comes_only_when_asked_for(site):
    assert "update" not in init(site, "--dry-run")
    assert "allow workflows to create pull requests" in init(site, "--update")
    assert ".github/workflows/docsbot-update.yml" in written(site)


def test_a_chinese_site_that_will_use_the_server(repo):
    repo.commit(pages("文档/1.0", "文档/2.0", text=CHINESE))
    assert "运行 `docsbot serve`" in init(repo, "--no-workflows")
    assert (written(repo), settings_of(repo).language) == ([".docsbot.yml"], "zh")


def test_the_last_twenty_docs_commits_are_checked_and_a_merge_counts_as_one(site):
    for number in range(20):
        site.commit(dict.fromkeys([OLD, NEW], f"{TEXT}\nStep {number}.\n"), f"Step {number:02}")
        site.commit({"src/main.py": f"{number}\n"}, "Code")
    site.git("checkout", "-q", "-b", "change")
    site.commit({OLD: TEXT}, "Half of it")
    site.commit({NEW: TEXT}, "The other half")
    site.git("checkout", "-q", "main")
    site.git("merge", "--no-ff", "-m", "Merge the change", "change")
    site.commit({OLD: EDITED}, "Forget \x1b[2Jone")

    printed = init(site)
    commits = [line.split(maxsplit=2)[::2] for line in printed.splitlines() if line.startswith(("✓", "!", "✗"))]
    steps = [["✓", f"Step {number:02}"] for number in range(19, 1, -1)]
    assert commits == [["!", "Forget \ufffd[2Jone"], ["✓", "Merge the change"], *steps]
    assert "0 would have failed, 1 passed with warnings and 19 passed without." in printed

    _, *command = shlex.split(printed.partition("in full: `")[2].partition("`")[0])
    command[command.index(".docsbot.yml")] = site.path / ".docsbot.yml"
    assert f"{OLD}:3: warning" in site.docsbot(*command).stdout


def test_the_stricter_setting_that_the_file_offers_works(site):
    site.commit({OLD: EDITED})
    init(site)
    site.write({".docsbot.yml": site.read(".docsbot.yml").replace("# rules:\n# ", "rules:\n")})
    assert "1 would have failed" in init(site)


def test_a_shallow_clone_says_that_it_lacks_history(site, tmp_path):
    site.commit({OLD: EDITED})
    site.git("clone", "-q", "--depth=1", f"file://{site.path}", tmp_path / "shallow")
    assert "--unshallow" in init(Repo(tmp_path / "shallow"))


@pytest.mark.parametrize(
    ("files", "arguments", "cause"),
    [
        ({}, ["--source", "docsbot"], "must be an address"),
        ({}, ["--update", "--forge", "gitcode"], "for GitHub"),
        ({}, ["--probe"], "needs --source"),
        ({".docsbot.yml": "version: {}\n"}, [], "unknown key"),
    ],
)
def test_a_mistake_gets_one_sentence_and_nothing_is_written(site, files, arguments, cause):
    site.commit(files)
    assert cause in init(site, *arguments, expect=2)
    assert written(site) == []


def test_it_writes_through_no_link(site, tmp_path):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    (site.path / ".github").symlink_to(elsewhere)
    assert "through a link" in init(site, expect=2)
    assert (list(elsewhere.iterdir()), written(site)) == ([], [".github"])


def test_a_repository_with_no_commit_or_no_work_tree(repo):
    assert "no commits yet" in init(repo, expect=2)
    repo.git("config", "core.bare", "true")
    assert "no work tree" in init(repo, expect=2)
