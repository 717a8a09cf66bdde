"""The bot's own comments come back as webhooks, and must not set it off again."""

from tests.helpers.serving import Service, hide_from_sweep
from tests.standins.project import ONE_VERSION, start, update
from tests.standins.webhooks import hook_for


def test_its_own_summary_asks_for_nothing(forge, tmp_path):
    start(forge)
    hide_from_sweep(forge)
    update(pull := forge.open_pull(ONE_VERSION))
    posted = next(event for event in pull.events if event.detail is pull.summary)
    with Service(tmp_path / "server", forge) as service:
        assert service.start().post(hook_for(pull, posted)).text == "nothing to do\n"
