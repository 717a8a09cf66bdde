import pytest

import docsbot.cli.rules
from docsbot.cli import COMMANDS, main


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert capsys.readouterr().out.startswith(f"usage: docsbot {command}")


def test_a_bug_is_never_taken_for_a_review_that_found_errors(monkeypatch, capsys):
    monkeypatch.delenv("DOCSBOT_DEBUG")
    monkeypatch.setattr(docsbot.cli.rules, "run", lambda options: 1 / 0)
    assert main(["rules"]) == 2
    assert capsys.readouterr().err.startswith("docsbot: internal error (ZeroDivisionError)")
