"""Small sites in the layouts that projects use."""

from docsbot.git import Commit, Repository
from docsbot.model.settings.loading import load_settings
from docsbot.site.versions import find_sets

TEXT = "# Install\n\nDownload the archive and unpack it.\n\nThen start the service.\n"
EDITED = TEXT.replace("unpack it", "check its signature")
CHINESE = "# 安装\n\n下载压缩包并解压。\n"


def pages(*directories, text=TEXT, names=("_index.md", "install.md", "usage/first-steps.md")):
    return {f"{directory}/{name}": text for directory in directories for name in names}


def under(parent, *names):
    return [f"{parent}/{name}" for name in names]


def init(repo, *arguments, expect=0):
    done = repo.docsbot("init", *arguments)
    assert (done.returncode, done.stderr.count("\n")) == (expect, expect and 1), done.stderr
    return done.stdout + done.stderr


def settings_of(repo):
    return load_settings(repo.read(".docsbot.yml"))


def sets_of(repo):
    """The unfrozen directories that the written settings name."""
    with Repository(repo.path) as repository:
        sets = find_sets(Commit(repository, "HEAD"), settings_of(repo).versions)
    return [[version.directory for version in found if not version.frozen] for found in sets]
