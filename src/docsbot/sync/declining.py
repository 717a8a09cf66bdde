"""How any step of carrying an edit says that a page has to be left alone."""

from docsbot.model.messages import Text


class DeclinedError(Exception):
    def __init__(self, reason: Text) -> None:
        self.reason = reason
