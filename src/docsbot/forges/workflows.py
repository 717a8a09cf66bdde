"""The CI workflows that run docsbot in a user's repository."""

import re
from pathlib import Path
from textwrap import indent

from docsbot.model.errors import DocsbotError

PROBE_WORKFLOW = "docsbot-probe.yml"
UPDATE_WORKFLOW = "docsbot-update.yml"
FRAMEWORK_WORKFLOWS = (PROBE_WORKFLOW, UPDATE_WORKFLOW)
DOCTOR_WORKFLOW = "docsbot-doctor.yml"
UNREVIEWED_WORKFLOW = "docsbot-unreviewed.yml"
SOURCE_VARIABLE = "DOCSBOT_SOURCE"


def is_source(text: str) -> bool:
    # A bare name would install whatever a stranger has published under it.
    return bool(re.fullmatch(r"(?:git\+)?(?:https|ssh|file)://(?:git@)?[\w.:-]*/[\w./+~%@#=:-]+", text, re.ASCII))


def workflow_files(forge: str, source: str | None, *, probe: bool = False, update: bool = False) -> dict[str, str]:
    """Text by path in the repository. `forge` is `github` or `gitcode`; `source` is what they install docsbot from.

    With no source, they take it from the repository's variable SOURCE_VARIABLE.
    The probe and update workflows have to be fitted to a framework and its hardware, so they come only when asked for.
    """
    if source is None:
        source = "${{ vars." + SOURCE_VARIABLE + " }}"
    elif not is_source(source):
        raise DocsbotError(
            "the place to install docsbot from must be an address with no password in it, "
            "such as git+https://HOST/OWNER/docsbot@COMMIT"
        )
    folder = Path(__file__).parent
    install = indent((folder / "install.sh").read_text(encoding="utf-8"), " " * 10).strip()
    return {
        f".{forge}/workflows/{file.name}": file.read_text(encoding="utf-8")
        .replace("__INSTALL__", install)
        .replace("__DOCSBOT_SOURCE__", source)
        for file in sorted((folder / forge / "workflows").glob("*.yml"))
        if {PROBE_WORKFLOW: probe, UPDATE_WORKFLOW: update}.get(file.name, True)
    }
