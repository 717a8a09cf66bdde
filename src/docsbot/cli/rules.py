"""List the rules with their default severities, or explain the ones named."""

from argparse import ArgumentParser, Namespace

from docsbot.model.errors import DocsbotError, nearest
from docsbot.render.json import json_text, picked
from docsbot.render.rules import rule_details, rule_list, rules_page
from docsbot.review.catalog import all_rules


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="RULE", help="a rule, such as api/name, or a family, such as api")
    parser.add_argument("--language", choices=("en", "zh"), default="en")
    parser.add_argument("--format", choices=("text", "json", "markdown"), default="text")


def run(options: Namespace) -> int:
    rules = sorted(all_rules(), key=lambda rule: rule.id)
    known = {name for rule in rules for name in (rule.id, rule.id.partition("/")[0])}
    for name in options.names:
        if name not in known:
            raise DocsbotError(f"there is no rule `{name}`; the nearest is `{nearest(name, known)}`")
    if options.names:
        rules = [rule for rule in rules if {rule.id, rule.id.partition("/")[0]} & set(options.names)]
    if options.format == "json":
        print(json_text([picked(rule, ("id", "severity", "about", "bad", "good")) for rule in rules]))
    elif options.format == "markdown":
        print(rules_page(rules, options.language))
    else:
        print((rule_details if options.names else rule_list)(rules, options.language))
    return 0
