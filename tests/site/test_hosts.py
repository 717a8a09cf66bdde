import pytest

from docsbot.site.hosts import preview_url
from tests.helpers.sample_sites import site_of

NETLIFY = "https://deploy-preview-{pr}--acme-docs.netlify.app/{route}"
BADGE = "[![Status](https://api.netlify.com/x/deploy-status)](https://app.netlify.com/sites/acme-docs/deploys)"


@pytest.mark.parametrize(
    ("files", "url"),
    [
        ({"netlify.toml": "", "README.md": f"{BADGE} https://other.netlify.app"}, NETLIFY),
        ({"website/netlify.toml": "", "README.md": "https://deploy-preview-3--acme-docs.netlify.app/"}, NETLIFY),
        ({"netlify.toml": "", "README.md": "https://one.netlify.app https://two.netlify.app"}, None),
        ({"netlify.toml": ""}, None),
        ({"README.md": BADGE}, None),
        (
            {".readthedocs.yaml": "", "mkdocs.yml": "site_url: https://acme.readthedocs.io/zh_CN/latest/"},
            "https://acme--{pr}.org.readthedocs.build/zh-cn/{pr}/{route}",
        ),
        (
            {".readthedocs.yml": "", "README.rst": "https://readthedocs.org/projects/acme/badge/"},
            "https://acme--{pr}.org.readthedocs.build/en/{pr}/{route}",
        ),
    ],
)
def test_the_preview_address_is_proposed_only_when_the_name_is_clear(files, url):
    assert preview_url(site_of(files).tree) == url
