"""What the files of Netlify, Vercel and Read the Docs say about a site."""

import re
from collections.abc import Iterator

from docsbot.model.paths import join
from docsbot.model.tree import Tree
from docsbot.pages.data import items, mapping, string, table

_REDIRECT_LISTS = ("_redirects", "static/_redirects", "layouts/index.redirects", "layouts/home.redirects")


def read_the_docs_file(tree: Tree) -> str | None:
    names = (".readthedocs.yaml", ".readthedocs.yml", "readthedocs.yaml", "readthedocs.yml")
    return next(filter(tree.kind, names), None)


def preview_url(tree: Tree) -> str | None:
    """The value for `previews.url`, if the repository says where it is hosted and under what name.

    Neither host's file holds that name, so it comes from a badge or an address in the README or the configuration.
    """
    on_netlify = any(tree.kind(path) for path in ("netlify.toml", "website/netlify.toml", "docs/netlify.toml"))
    hosting = read_the_docs_file(tree)
    if not on_netlify and not hosting:
        return None
    patterns = (
        "README*",
        "CONTRIBUTING*",
        "netlify.toml",
        "mkdocs.y*ml",
        "pyproject.toml",
        "hugo.*",
        "docusaurus.config.*",
    )
    paths = [path for folder in ("", "website/", "docs/") for name in patterns for path in tree.glob(folder + name)]
    text = "\n".join(map(tree.text_or_empty, paths))
    netlify = r"app\.netlify\.com/(?:sites|projects)/([a-z0-9-]++)|(?://|--)((?:[a-z0-9]|-(?!-))++)\.netlify\.app"
    if on_netlify and (name := _only_name(netlify, text)):
        return f"https://deploy-preview-{{pr}}--{name}.netlify.app/{{route}}"
    read_the_docs = r"readthedocs\.org/projects/([a-z0-9-]++)|//([a-z0-9-]++)\.(?:readthedocs|rtfd)\.io"
    if hosting and (name := _only_name(read_the_docs, text)):
        language = re.search(rf"//{name}\.readthedocs\.io/([a-z]{{2}}(?:[-_][A-Za-z]{{2}})?)/", text)
        folder = language[1].lower().replace("_", "-") if language else "en"
        return f"https://{name}--{{pr}}.org.readthedocs.build/{folder}/{{pr}}/{{route}}"
    return None


def _only_name(pattern: str, text: str) -> str | None:
    """A badge is the project's own. An address may be another project's, so it counts only when it is alone."""
    badges, addresses = (set(filter(None, names)) for names in zip(("", ""), *re.findall(pattern, text), strict=True))
    names = badges or addresses
    return min(names) if len(names) == 1 else None


def redirects(tree: Tree, root: str) -> list[str]:
    """A regular expression for each address that the host sends elsewhere, without slashes around it."""
    sources = (source.strip("/") for folder in {root, ""} for source in _redirect_sources(tree, folder))
    # A rule for every address is a fallback, such as the page that says "not found".
    return [
        re.sub(
            r"/?\\\*.*|/:\w+\\[*+].*|:\w+",
            lambda found: "[^/]++" if found[0][0] == ":" else "(?:/.*)?",
            re.escape(source),
        )
        for source in sources
        if source and source[0] not in "*:"
    ]


def _redirect_sources(tree: Tree, folder: str) -> Iterator[str]:
    for name in _REDIRECT_LISTS:
        yield from re.findall(r"(?m)^[ \t]*+(/\S*+)", tree.text_or_empty(join(folder, name)))
    for name, key in (("netlify.toml", "from"), ("vercel.json", "source")):
        text = tree.text_or_empty(join(folder, name))
        rules = items(mapping(text, name).get("redirects")) if "redirects" in text else []
        yield from (string(table(rule).get(key)) for rule in rules)
