"""A small versioned site for each generator, with the cases that its rules turn on.

Each link's caption starts with `ok` or `dead`. The quick tests hold docsbot to that, and the slow ones the real build.
"""

import json
from itertools import count

from docsbot.model.settings.loading import load_settings
from docsbot.model.tree import PatchedTree
from docsbot.site.site import open_site

_NUMBERS = count()
IMAGE = '<svg xmlns="http://www.w3.org/2000/svg"/>\n'
HEADINGS = """
## Set up

## Set up

## What's *new* in `v1.2`?

## 安装 CANN（可选）

## Café & snake_case -- more

## A [link](https://example.org/x) inside

## Named {#own-id}

Underlined
----------

<a id="锚点Mixed"></a>

```sh
# not a heading
```
"""


def site_of(files, settings=""):
    contents = {path: text if isinstance(text, bytes) else text.encode() for path, text in files.items()}
    return open_site(PatchedTree(None, contents), load_settings(settings))


def links(ok="", dead="", form="[{caption}]({address})"):
    """A paragraph for each address. Addresses are separated by spaces."""
    pairs = [(verdict, address) for verdict, found in (("ok", ok), ("dead", dead)) for address in found.split()]
    return "".join(
        "\n" + form.format(caption=f"{verdict}{next(_NUMBERS)}", address=address) + "\n" for verdict, address in pairs
    )


def in_each(directories, files):
    return {f"{directory}/{name}": text for directory in directories for name, text in files.items()}


HTML_LINK = '<a href="{address}">{caption}</a>'

_SIDEBAR = ["intro", {"type": "category", "label": "Guide", "items": ["guide/setup", "guide/renamed", "guide/old"]}]
DOCUSAURUS = {
    ".docsbot.yml": "extends: docusaurus\n",
    "package.json": '{"private": true}\n',
    "docusaurus.config.ts": """
import type {Config} from '@docusaurus/types';
const docs = {sidebarPath: './sidebars.ts'};
const config = {
  title: 'Sample', url: 'https://docs.example.org', baseUrl: '/',
  onBrokenLinks: 'ignore', onBrokenAnchors: 'ignore', markdown: {hooks: {onBrokenMarkdownLinks: 'ignore'}},
  i18n: {defaultLocale: 'en', locales: ['en', 'zh']},
  presets: [['classic', {docs, blog: false}]],
  plugins: [['content-docs', {id: 'team', path: 'team', routeBasePath: '/people'}]],
} satisfies Config;
export default config;
""",
    "sidebars.ts": """export default {
  docs: [
    'intro',
    {
      type: 'category',
      label: 'Guide',
      items: [
        'guide/setup',
        'guide/renamed',
        'guide/old',
      ],
    },
  ],
};
""",
    "versions.json": '["2.0", "1.0"]\n',
    "versioned_sidebars/version-1.0-sidebars.json": json.dumps({"docs": _SIDEBAR}, indent=2) + "\n",
    "versioned_sidebars/version-2.0-sidebars.json": json.dumps({"docs": _SIDEBAR}, indent=2) + "\n",
    "static/img/logo.svg": IMAGE,
    "src/components/Box.js": "export default function Box({children}) { return <div>{children}</div>; }\n",
    "team/index.md": "# Team\n",
    "i18n/zh/docusaurus-plugin-content-docs/current/guide/02-setup.md": "# 安装\n\n## 步骤\n"
    + links("#步骤 ../intro#set-up /docs/next/start /zh/docs/intro", "#set-up /docs/next/none"),
    **in_each(
        ("docs", "versioned_docs/version-2.0", "versioned_docs/version-1.0"),
        {
            "intro.md": f"# Intro\n{HEADINGS}",
            "slug.md": "---\nslug: /start\n---\n\n# Start\n",
            "_part.mdx": "## From the partial\n",
            "whole.mdx": "import Part from './_part.mdx';\n\n# Whole\n\n<Part />\n\n## Comment {/* #by-comment */}\n",
            "guide/index.md": "# Guide\n" + links("setup ../intro", "./intro"),
            "guide/02-setup.md": "# Setup\n",
            "guide/named.md": "---\nid: renamed\n---\n\n# Named\n",
            "guide/old.md": "# Old\n",
            "guide/relative.md": "---\nslug: ../up\n---\n\n# Up\n",
            "03-api/03-api.md": "# API\n",
            "03-api/1.2-notes.md": "# Notes\n",
            "03-api/使用 说明.md": "# 说明\n",
        },
    ),
    "docs/guide/links.mdx": "# Links\n"
    + links(
        ok="./02-setup.md ../intro.md#set-up-1 /intro.md docs/intro.md 03-api/03-api.md setup renamed ../start ./ "
        "/docs/next/api /docs/intro /docs/1.0/guide/setup/ /people ../whole#from-the-partial ../whole#by-comment "
        "../intro#锚点Mixed ../intro#own-id /img/logo.svg ../api/1.2-notes ../api/使用%20说明",
        dead="./setup.md ./intro.md 02-setup named ../slug /docs/2.0/intro /docs/next/_part ../intro#named "
        "../intro#not-a-heading ../intro#Set-up ../intro#set-up-2 ../whole#comment",
    )
    + links("../intro", "../intro.md", HTML_LINK)
    + "\n<details>\n    <summary>More</summary>\n"
    + links("../intro#underlined", "../none", "    [{caption}]({address})")
    + "</details>\n\n{/* [hidden](./none.md) */}\n",
}

HUGO = {
    "hugo.toml": """baseURL = "https://docs.example.org/"
disableKinds = ["taxonomy", "term", "rss", "sitemap"]
refLinksErrorLevel = "WARNING"
refLinksNotFoundURL = "/not-found/"
[markup.goldmark.renderer]
unsafe = true
[markup.goldmark.renderHooks.link]
useEmbedded = "never"
[languages.en]
contentDir = "content/en"
[languages.zh]
contentDir = "content/zh"
""",
    "layouts/all.html": "{{ .Content }}\n",
    "static/img/logo.svg": IMAGE,
    **in_each(
        ("content/en/docs/v1.0", "content/en/docs/v2.0", "content/zh/docs/v2.0"),
        {
            "_index.md": "---\ntitle: Docs\n---\n" + links("intro/ guide/setup", "../intro/"),
            "intro.md": f"---\ntitle: Intro\n---\n{HEADINGS}",
            "guide/_index.md": "+++\ntitle = 'Guide'\n+++\n",
            "guide/setup.md": "---\ntitle: Setup\n---\n",
            "guide/Mixed Case.md": "---\ntitle: Case\n---\n",
            "guide/named.md": "---\nslug: renamed\naliases: [former]\n---\n",
            "guide/bundle/index.md": "---\ntitle: Bundle\n---\n" + links("figure.svg", "part/"),
            "guide/bundle/part.md": "A resource.\n",
            "guide/bundle/figure.svg": IMAGE,
        },
    ),
    "content/en/docs/moved.md": "---\nurl: /elsewhere/here\n---\n",
    "content/en/docs/v2.0/guide/links.md": "---\ntitle: Links\n---\n"
    + links(
        ok="../setup/ ../setup ../../intro/#set-up-1 ../mixed-case/ ../renamed/ ../former/ .. /docs/ /docs/v1.0/intro "
        "/zh/docs/v2.0/ /elsewhere/here/ /img/logo.svg ../../intro/#own-id ../bundle/figure.svg",
        dead="setup/ setup.md ../setup.md ../named/ ../Mixed%20Case/ /docs/v3.0/ /docs/moved/ ../../intro/#named "
        "/zh/docs/v1.0/",
    )
    + links(
        "setup.md setup ../intro.md#underlined /docs/v1.0/guide named.md bundle moved",
        "none.md /setup.md ../intro.md#none",
        '[{caption}]({{{{< relref "{address}" >}}}})',
    ),
}

MKDOCS = {
    "mkdocs.yml": """site_name: Sample
site_url: https://docs.example.org/
markdown_extensions: [admonition, attr_list]
nav:
  - index.md
  - Version 2:
      - Intro: v2/intro.md
      - v2/guide/setup.md
  - Version 1:
      - Intro: v1/intro.md
      - v1/guide/setup.md
""",
    "docs/index.md": "# Home\n",
    **in_each(
        ("docs/v1", "docs/v2"),
        {
            "README.md": "# Version\n" + links("intro.md guide/setup.md", "../intro.md"),
            "intro.md": f"# Intro\n{HEADINGS}",
            "guide/setup.md": "# Setup\n",
            "guide/logo.svg": IMAGE,
        },
    ),
    "docs/v2/guide/links.md": "# Links\n"
    + links(
        ok="setup.md ../intro.md#set-up_1 ../intro.md#cann ../intro.md#own-id ../README.md logo.svg ../setup/ "
        "/v1/intro/",
        dead="intro.md ../intro.md#set-up-1 ../intro.md#安装-cann可选 setup/ /v1/none/",
    )
    + links("../setup/ ../logo.svg", "setup.md logo.svg", HTML_LINK)
    + "\n!!! note\n"
    + links("../intro.md#underlined", "none.md", "    [{caption}]({address})"),
}

_RST_LINK = "`{caption} <{address}>`__"
SPHINX = {
    "docs/conf.py": 'project = "Sample"\nextensions = ["myst_parser"]\nmyst_heading_anchors = 3\n',
    "docs/index.rst": "Home\n====\n\n.. toctree::\n   :maxdepth: 1\n\n   v2/intro\n   Old <v1/intro>\n",
    **in_each(
        ("docs/v1", "docs/v2"),
        {
            "intro.rst": "Intro\n=====\n\n1. What's ``new``?\n------------------\n\n安装 CANN\n---------\n",
            "guide/setup.md": "# Setup\n\n## What's *new* in `v1.2`?\n",
        },
    ),
    "docs/v2/labels.rst": "Labels\n======\n\n.. _My_Label:\n\nTarget\n------\n",
    "docs/v2/guide/links.rst": "Links\n=====\n"
    + links("setup ../intro /v1/intro", "intro ../intro.rst", ":doc:`{caption} <{address}>`")
    + links(
        "setup.html ../intro.html#what-s-new ../intro.html#cann ../labels.html#my-label",
        "intro.html ../intro.html#whats-new",
        _RST_LINK,
    ),
    "docs/v2/guide/more.md": "# More\n"
    + links("setup.md setup.md#whats-new-in-v12 ../intro.rst /v1/intro.rst", "none.md setup.md#none")
    + links("setup ../intro", "../setup", "{{doc}}`{caption} <{address}>`"),
}

SITES = {"docusaurus": DOCUSAURUS, "hugo": HUGO, "mkdocs": MKDOCS, "sphinx": SPHINX}
