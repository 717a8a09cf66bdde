"""Draw the README's pictures from the demo's repository."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from markdown_it import MarkdownIt
from playwright.sync_api import sync_playwright

from docsbot.git import Change, Repository
from docsbot.model.settings.loading import load_settings
from docsbot.render.comment import render_comment
from docsbot.review.check import check
from docsbot.review.context import ReviewInputs
from tests.helpers.repos import DOCSBOT

IMAGES = Path(__file__).parent / "images"
STYLE = """<!doctype html><meta charset="utf-8"><style>
body { font: 14px/1.5 system-ui, "Noto Sans CJK SC", sans-serif; color: #1f2328; margin: 0; padding: 2px 16px 14px;
       border: 1px solid #d1d9e0; border-radius: 6px }
code { background: #eff1f3; border-radius: 6px; padding: .15em .35em; font-size: 85% }
table { border-collapse: collapse } td, th { border: 1px solid #d1d9e0; padding: 5px 12px }
a { color: #0969da; text-decoration: none } ol { margin-top: 0 }
</style>"""


def comment(example):
    with Repository(example) as repository:
        change = Change(repository, "main", "more-support")
        report = check(
            change, load_settings(change.tip.text(".docsbot.yml")), ReviewInputs(file_url="https://example.org/{path}")
        )
    return STYLE + MarkdownIt().enable("table").render(render_comment(report))


def main():
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for language in ("zh", "en"):
            example = Path(scratch, language, "demo")
            subprocess.run(
                [*DOCSBOT, "demo", "--language", language, "--keep", example], capture_output=True, check=True
            )
            page = browser.new_page(viewport={"width": 900, "height": 200})
            page.set_content(comment(example))
            page.locator("body").screenshot(path=IMAGES / f"comment-{language}.png")
        audit = subprocess.run(
            [*DOCSBOT, "audit", "--repo", example, "--format", "html"], capture_output=True, text=True
        )
        page = browser.new_page(viewport={"width": 1000, "height": 200})
        page.set_content(audit.stdout)
        page.screenshot(path=IMAGES / "audit.png", full_page=True)


if __name__ == "__main__":
    main()
