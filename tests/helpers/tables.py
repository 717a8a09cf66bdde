"""One support table in every syntax, and the settings of a project that is not Ascend."""

from docsbot.model.settings.loading import load_settings
from docsbot.pages.markup import width
from docsbot.pages.page import Page
from docsbot.pages.vocabulary import Vocabulary

SETTINGS = """
support:
  pages: ["docs/*"]
  labels: {api: [Op], status: [Status], dtypes: [Types], notes: [Notes]}
  supported: [✅, "Yes"]
  unsupported: [❌, "No"]
  partial: [🟠, partial]
  experimental: [🧪]
  unknown: [❔]
  dtypes: {fp16: [], fp32: [float32], int8: []}
"""
VOCABULARY = Vocabulary(load_settings(SETTINGS).support)
HEADER = ("Op", "Status", "Notes")


def parse(text):
    return Page(text, VOCABULARY)


def pipe(header, *rows, lead=""):
    return "".join(f"{lead}| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *rows))


def quoted(*rows):
    return "> [!NOTE]\n>\n" + pipe(*rows, lead="> ")


def tabbed(*rows, title="Board"):
    return f'=== "{title}"\n\n' + pipe(*rows, lead="    ")


def html(header, *rows):
    def line(tag, row):
        return "  <tr>\n" + "".join(f"    <{tag}>{cell}</{tag}>\n" for cell in row) + "  </tr>\n"

    return f"<table>\n<thead>\n{line('th', header)}</thead>\n{''.join(line('td', row) for row in rows)}</table>\n"


def compact_html(header, *rows):
    return (
        "<TABLE>" + "".join("<TR>" + "".join(f"<TD>{cell}" for cell in row) for row in (header, *rows)) + "</TABLE>\n"
    )


def grid(header, *rows):
    """A line break in a cell starts another line of its row."""
    border = "+" + "+".join(["-" * 26] * len(header)) + "+\n"

    def lines(row):
        cells = [cell.split("\n") for cell in row]
        pieces = ([cell[n] if n < len(cell) else "" for cell in cells] for n in range(max(map(len, cells))))
        return "".join("|" + "".join(f" {text}{' ' * (25 - width(text))}|" for text in line) + "\n" for line in pieces)

    return border + lines(header) + border.replace("-", "=") + "".join(lines(row) + border for row in rows)


def listed(*rows):
    items = ("   * " + "     ".join(f"- {cell}".rstrip() + "\n" for cell in row) for row in rows)
    return ".. list-table:: Ops\n   :header-rows: 1\n\n" + "".join(items)


def myst(*rows):
    return "```{list-table}\n" + "".join(line[3:] + "\n" for line in listed(*rows).splitlines()[1:]) + "```\n"


SHAPES = (pipe, quoted, tabbed, html, compact_html, grid, listed, myst)
