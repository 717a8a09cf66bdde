"""Every page rule. Where two fixes overlap, that of the earlier rule is offered."""

from docsbot.projects.paddle.rules import (
    api_examples,
    api_names,
    api_parameters,
    mapping_examples,
    mapping_links,
    mapping_names,
    mapping_tables,
    mapping_titles,
)
from docsbot.review.rule import PageRule
from docsbot.review.rules import rst_blocks, rst_markup, rst_references, text

_MODULES = (
    *(api_names, api_parameters, api_examples),
    *(rst_references, rst_markup, rst_blocks),
    *(mapping_titles, mapping_names, mapping_links, mapping_tables, mapping_examples),
    text,
)
PAGE_RULES = [value for module in _MODULES for value in vars(module).values() if isinstance(value, PageRule)]
