"""Settings for the page rules."""

from typing import Annotated, Literal

from msgspec import Meta

from docsbot.model.paths import matches
from docsbot.model.settings.section import Section

ArgumentDifference = Literal["no-arguments", "none", "renamed", "more-in-target", "more-in-source"]


class ApiSettings(Section, frozen=True):
    """Pages in reStructuredText, one for each API, whose path below `dir` spells its name."""

    dir: str
    suffix: str = ".rst"
    case_suffix: str = ""
    """Ends the name of one of two files that would otherwise differ only in case."""
    translated_suffixes: tuple[str, ...] = ()
    """What ends the same page's name in other languages."""
    not_apis: tuple[str, ...] = ()
    label_prefix: str = ""
    overview: str | None = None
    url: str | None = None
    parameter_headings: tuple[str, ...] = ()
    example_heading: str | None = None
    example_marker: str | None = None
    optional: str | None = None
    required: tuple[str, ...] = ("required",)

    @property
    def section_headings(self) -> set[str | None]:
        return {*self.parameter_headings, self.example_heading}

    def stem_of(self, path: str) -> str | None:
        """The path below `dir` without the suffix, or None when it is not an API page."""
        if not (path.startswith(f"{self.dir}/") and path.endswith(self.suffix)):
            return None
        stem = path[len(self.dir) + 1 :].removesuffix(self.suffix)
        return None if stem.rpartition("/")[2] in self.not_apis else stem

    def api_of(self, path: str) -> str | None:
        stem = self.stem_of(path)
        return stem and stem.removesuffix(self.case_suffix).replace("/", ".")

    def without_suffixes(self, name: str) -> str:
        """The API's part of a page's name, which is given without its extension and may be in any language."""
        for suffix in (self.suffix, *self.translated_suffixes):
            name = name.removesuffix(suffix.partition(".")[0])
        return name.removesuffix(self.case_suffix)

    def label_of(self, path: str) -> str | None:
        stem = self.stem_of(path)
        return stem and self.label_prefix + stem.replace("/", "_")


class Category(Section, frozen=True):
    name: str
    aliases: tuple[str, ...] = ()
    retired: bool = False
    """Old pages have it, but no message recommends it."""
    folder: str | None = None
    table: bool = False
    example: bool = False
    difference: ArgumentDifference | None = None
    """Set for the categories that can be told from the arguments' names alone."""


class RemarkStyle(Section, frozen=True):
    """What the last cell of a row has to say. Of a list, any one phrase will do."""

    end: str = ""
    renamed: str = ""
    renamed_slips: tuple[str, ...] = ()
    differs: tuple[str, ...] = ()
    compares: tuple[str, ...] = ()
    """A remark with one of these makes its own comparison, to which `renamed` is not simply added."""
    source_only: tuple[str, ...] = ()
    target_only: tuple[str, ...] = ()
    needs_example: tuple[str, ...] = ()


class MappingSettings(Section, frozen=True):
    """Pages in Markdown, each named after the API of another framework that it maps to this one."""

    dirs: tuple[str, ...]
    case_suffix: str = ""
    categories: tuple[Category, ...] = ()
    columns: tuple[str, ...] = ()
    source_package: str = ""
    ignored_arguments: tuple[str, ...] = ()
    remarks: RemarkStyle = RemarkStyle()
    reference_folders: tuple[str, ...] = ("generated", "api")
    """In an address, these hold one page for each API."""
    stable_links: tuple[str, ...] = ()
    index: str | None = None
    index_placeholders: tuple[str, ...] = ()

    def api_of(self, path: str) -> str | None:
        """The API that the file's name stands for, or None when it is not a mapping page."""
        stem, _, extension = path.rpartition("/")[2].rpartition(".")
        is_page = extension == "md" and "." in stem and path.startswith(tuple(f"{top}/" for top in self.dirs))
        return stem.removesuffix(self.case_suffix) if is_page else None


class SourceSettings(Section, frozen=True):
    """The Python package that the pages describe."""

    roots: Annotated[tuple[str, ...], Meta(min_length=1)] = ("src", ".")
    """The folders of the source in which packages are looked for."""
    may_omit: tuple[str, ...] = ()
    """Optional parameters whose absence from a signature is only a note."""
    repository: Annotated[str, Meta(pattern=r"^\w[\w.-]*/\w[\w.-]*$")] | None = None
    """`owner/name`, on the same forge, from which the bot reads the source."""
    branches: dict[str, str] = {}  # noqa: RUF012 - msgspec copies an empty default
    """For a branch of the docs, that of the source, where their names differ."""


class ReviewSettings(Section, frozen=True):
    root: str = "docs"
    """The Sphinx source directory."""
    pages: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    skip_markers: tuple[str, ...] = ()
    generated_labels: tuple[str, ...] = ()
    api: ApiSettings | None = None
    mapping: MappingSettings | None = None
    source: SourceSettings = SourceSettings()

    def covers(self, path: str) -> bool:
        return matches(path, self.pages) and not matches(path, self.exclude)
