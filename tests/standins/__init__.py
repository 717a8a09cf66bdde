"""Stateful stand-ins for the forges, served on loopback and backed by real git repositories."""

from tests.standins.gitcode import GitCodeStandIn
from tests.standins.github import GitHubStandIn

STAND_INS = {"github": GitHubStandIn, "gitcode": GitCodeStandIn}
