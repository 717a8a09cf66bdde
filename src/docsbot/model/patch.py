"""What a command means to write. Planning a patch changes nothing; the work tree or the bot applies it whole."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from docsbot.model.findings import Finding
from docsbot.model.messages import Message, Text

LEFT_ALONE = Message("{path} was left alone: {reason}", "未改动 {path}：{reason}")
GOES_WITH = Message("its edit goes with the one to {other}.", "该文件须与 {other} 一起修改。")


class Patch(Struct, frozen=True, kw_only=True):
    files: Mapping[str, bytes | None] = {}
    """The new content of each file, or None to delete it."""
    renamed: Mapping[str, str] = {}
    """The old path of each file that gets a new one."""
    together: tuple[frozenset[str], ...] = ()
    """Files that are written together or not at all, such as a heading's page and those that refer to it."""
    declined: tuple[Text, ...] = ()
    """What a person has to do by hand, and why."""
    cautions: tuple[Text, ...] = ()
    """What is written but deserves a look."""
    untested: tuple[Text, ...] = ()
    """The support that these writes claim where nobody has tested it."""
    fixed: tuple[Finding, ...] = ()
    """The findings that it cures."""

    def without(self, reasons: Mapping[str, Text]) -> "Patch":
        """With these files declined, and those that cannot be written apart from them."""
        left, groups = dict(reasons), [*self.together, *map(frozenset, self.renamed.items())]
        while torn := [group for group in groups if left.keys() & group and group - left.keys()]:
            for group in torn:
                left = dict.fromkeys(sorted(group), GOES_WITH(other=min(left.keys() & group))) | left
        return replace(
            self,
            files={path: content for path, content in self.files.items() if path not in left},
            renamed={new: old for new, old in self.renamed.items() if new not in left},
            declined=(
                *self.declined,
                *(LEFT_ALONE(path=path, reason=left[path]) for path in self.files if path in left),
            ),
            fixed=tuple(finding for finding in self.fixed if finding.path not in left),
        )
