"""What a run with no cache downloads."""

import random

import pytest

from docsbot.bot.triage.run import triage_repository
from docsbot.forges.transport import ForbiddenError
from tests.helpers.converter import SETTINGS as PADDLE
from tests.helpers.converter import case, cases_file, converter, mapping_page
from tests.standins.project import (
    GUIDE,
    ONE_VERSION,
    PAGES,
    SETTINGS,
    SUPPORTED,
    command,
    connect,
    faulty,
    guide,
    page,
    start,
    start_guides,
    update,
)

IMAGE_BYTES = 300_000
IMAGES = {f"docs/guides/figure{seed}.png": random.Random(seed).randbytes(IMAGE_BYTES) for seed in range(2)}


def cost(forge, run):
    """The number of fetches, none of which brought an image."""
    forge.traffic.clear()
    run()
    assert forge.downloaded < IMAGE_BYTES
    return forge.fetches


def copies(version, count, text):
    return {f"docs/pytorch_{version}/page{number}.md": f"# Page {number}\n\n{text}\n" for number in range(count)}


def test_code_alone_costs_the_trees_and_the_settings(github):
    start(github)
    github.commit(IMAGES)
    pull = github.open_pull({"src/main.py": "pass\n", "src/icon.png": bytes(reversed(IMAGES[min(IMAGES)]))})
    assert (cost(github, lambda: update(pull)), pull.status) == (2, "success")


def test_fetches_do_not_grow_with_the_pages_or_their_copies(github):
    pages = [copies(version, 40, f"Old text.\n\nOnly in {version}.") for version in ("2-11-0", "2-12-0")]
    github.commit({".docsbot.yml": SETTINGS, **pages[0], **pages[1], **IMAGES})
    few, many = (github.open_pull(copies("2-12-0", count, "New text.\n\nOnly in 2-12-0.")) for count in (1, 40))
    assert cost(github, lambda: update(few)) == cost(github, lambda: update(many)) == 3
    assert "page0.md" in few.summary.body


def test_an_edit_that_looks_at_no_other_page_downloads_none(github):
    api_page = "docs/api/paddle/abs_cn.rst"
    github.commit(PADDLE | {api_page: guide("旧。"), GUIDE: guide(IMAGES[min(IMAGES)].hex())})
    pull = github.open_pull({api_page: guide("新。")})
    assert cost(github, lambda: update(pull)) == 3


def test_a_rule_that_searches_every_page_costs_one_fetch_more(github):
    start_guides(github)
    github.commit({**IMAGES, **{f"docs/guides/page{number}_cn.rst": guide(number) for number in range(40)}})
    pull = github.open_pull({GUIDE: guide(faulty(1))})
    assert (cost(github, lambda: update(pull)), len(pull.threads)) == (4, 1)


def test_a_command_pushes_without_the_images(github):
    start(github)
    github.commit(IMAGES)
    pull = github.open_pull(ONE_VERSION)
    cost(github, lambda: command(pull, "/docsbot sync-versions"))
    assert ([pull.read(path) for path in PAGES], pull.status) == ([SUPPORTED] * 3, "success")


def test_the_converters_tests_come_together(github):
    github.commit(PADDLE | IMAGES)
    costs = []
    for count in (10, 60):
        others = {f"test_op{number}.py": cases_file(case(), api=f"torch.op{number}") for number in range(count)}
        files = converter(tests={"test_dsplit.py": cases_file(case()), **others}) | IMAGES
        github.commit(files, repository="PaddlePaddle/PaConvert")
        pull = github.open_pull(mapping_page())
        costs.append(cost(github, lambda pull=pull: update(pull)))
        assert "test_dsplit.py" in pull.summary.body
    assert costs[0] == costs[1]


def test_triage_downloads_the_pages_of_all_pull_requests_together(github):
    start(github)
    github.commit(IMAGES)
    digests, costs = [], []
    for count in (2, 6):
        while len(github.pulls) < count:
            github.open_pull(dict.fromkeys(PAGES, page() + f"\nNote {len(github.pulls)}.\n"))
        costs.append(cost(github, lambda: digests.append(triage_repository(connect(github), dry_run=True))))
    assert [(len(digest.pulls), digest.problems) for digest in digests] == [(2, ()), (6, ())]
    assert costs[0] == costs[1]


def test_the_report_is_the_same_where_the_forge_sends_everything(github):
    start(github)
    github.commit(IMAGES)
    pull = github.open_pull(ONE_VERSION)
    light = update(pull, dry_run=True)
    github.partial_fetch = False
    github.traffic.clear()
    assert update(pull, dry_run=True).summary == light.summary != ""
    assert (github.fetches, github.downloaded > IMAGE_BYTES) == (1, True)


@pytest.mark.parametrize("skip", range(2, 4))
def test_a_download_that_fails_is_tried_again_and_spoils_no_report(github, skip):
    start(github)
    pull = github.open_pull(ONE_VERSION | {".docsbot.yml": SETTINGS + "# A comment.\n"})
    sound = update(pull, dry_run=True).summary
    fault = github.fail("POST", "git-upload-pack", 502, skip=skip)
    assert (update(pull, dry_run=True).summary, fault.times) == (sound, 0)


def test_a_fetch_that_is_refused_is_not_tried_again_and_is_shown(forge):
    start(forge)
    pull = forge.open_pull(ONE_VERSION)
    refusal = forge.fail("GET", "info/refs", 403, times=100)
    with pytest.raises(ForbiddenError, match="403"):
        update(pull)
    assert (refusal.times, "403" in pull.summary.body) == (99, True)


def test_a_head_ref_that_is_not_there_yet_is_waited_for(forge):
    start(forge)
    pull = forge.open_pull(ONE_VERSION)
    ref = forge.head_ref.format(pull.number)
    forge.store.point(forge.repository, ref, None)
    forge.fail("GET", "info/refs", skip=1, before=lambda: forge.store.point(forge.repository, ref, pull.head))
    update(pull)
    assert pull.status == "failure"


def test_the_hash_that_git_would_choose_for_a_new_repository_does_not_matter(github, monkeypatch):
    start(github)
    pull = github.open_pull(ONE_VERSION)
    monkeypatch.setenv("GIT_DEFAULT_HASH", "sha256")
    update(pull)
    assert pull.status == "failure"


def test_triage_finds_a_conflict_in_files_that_it_had_not_downloaded(github):
    start(github)
    github.commit(IMAGES)
    github.open_pull(ONE_VERSION | {"src/main.py": "ours\n"})
    github.commit({"src/main.py": "theirs\n"})
    (item,) = triage_repository(connect(github), dry_run=True).pulls
    assert "`src/main.py`" in item.stuck[0].message
    assert github.downloaded < IMAGE_BYTES


def test_a_pull_request_that_adds_an_image_and_deletes_a_page_costs_no_image(github):
    start_guides(github)
    pull = github.open_pull({GUIDE: None, **IMAGES})
    cost(github, lambda: update(pull))
    assert pull.status == "success"
