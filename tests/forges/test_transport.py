"""Both clients' waiting and retrying, with answers played by `responses` and a clock that only sleeping moves."""

import re
import threading

import pytest
import responses

from docsbot.forges import transport
from docsbot.forges.transport import AccessError, OutcomeUnknownError, RateLimiter, TemporaryError
from tests.standins.project import connect


class Clock:
    def __init__(self):
        self.now = 0

    def monotonic(self):
        return self.now

    def time(self):
        return 1000 + self.now

    def sleep(self, seconds):
        self.now += seconds


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(transport, "time", clock := Clock())
    return clock


@pytest.fixture
def answers():
    """Call it to line up the next answer to any request. The last one is repeated."""
    with responses.RequestsMock(assert_all_requests_are_fired=False) as mock:

        def add(status=200, **fields):
            for method in ("GET", "POST"):
                mock.add(method, re.compile(".*"), status=status, **fields)

        add.calls = mock.calls
        yield add


def client_of(stand_in, **environment):
    return connect(stand_in, DOCSBOT_RETRY_SECONDS="", **environment).client


QUERY = "query { viewer { login } }"
VIEWER = {"data": {"viewer": {"login": "docsbot"}}}


@pytest.mark.parametrize(
    ("status", "headers", "body", "wait"),
    [
        (429, {}, {}, 60),
        (429, {"Retry-After": "7"}, {}, 7),
        (403, {"Retry-After": "7"}, {}, 7),
        (403, {}, {"message": "You have exceeded a secondary rate limit."}, 60),
        (403, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "1029"}, {}, 30),
        (422, {}, {"message": "Validation Failed", "errors": [{"message": "was submitted too quickly"}]}, 60),
        (422, {}, {"message": "Unprocessable Entity", "errors": ["was submitted too quickly"]}, 60),
        (200, {}, {"errors": [{"type": "RATE_LIMITED", "message": "API rate limit exceeded"}]}, 60),
    ],
)
def test_each_form_of_githubs_rate_limit_is_waited_out(github, answers, clock, status, headers, body, wait):
    answers(status, headers=headers, json=body)
    answers(json=VIEWER)
    assert client_of(github).graphql(QUERY) == VIEWER["data"]
    assert clock.now == wait


def test_waits_for_a_rate_limit_grow_and_end(forge, answers, clock):
    answers(429)
    with pytest.raises(TemporaryError, match="rate limit"):
        client_of(forge).get("/user")
    assert (clock.now, len(answers.calls)) == (60 + 120, 3)


def test_a_long_limit_holds_back_later_requests_without_sleeping(forge, answers, clock):
    client = client_of(forge)
    answers(429, headers={"Retry-After": "3600"})
    for _ in range(2):
        with pytest.raises(TemporaryError, match="60 minutes"):
            client.get("/user")
    assert (clock.now, len(answers.calls)) == (0, 1)


def test_a_read_is_retried_and_a_post_is_not(forge, answers, clock):
    for _ in range(3):
        answers(502, body="<html>Bad gateway</html>")
    answers(json={"login": "docsbot"})
    assert client_of(forge).get("/user") == {"login": "docsbot"}
    with pytest.raises(OutcomeUnknownError):
        client_of(forge).write("POST", "/comments", {"body": "Once."})
    assert [call.request.method for call in answers.calls] == ["GET"] * 4 + ["POST"]


def test_partial_graphql_data_is_a_failure(github, answers, clock):
    answers(json={"data": {"repository": None}, "errors": [{"message": "slow"}]})
    with pytest.raises(TemporaryError, match="slow"):
        client_of(github).graphql(QUERY)


def test_an_error_inside_gitcodes_success_is_of_unknown_outcome(gitcode, answers):
    answers(json={"error_code": 200, "error_message": "could not parse"})
    with pytest.raises(OutcomeUnknownError):
        client_of(gitcode).write("POST", "/comments", {"body": "Once."})


def test_a_gitcode_list_that_ignores_paging_ends(gitcode, answers):
    answers(json=[{"id": number} for number in range(1, 101)])
    assert len(list(client_of(gitcode).pages("/labels"))) == 100
    assert len(answers.calls) == 2


def test_a_token_that_the_forge_quotes_is_redacted(forge, answers):
    answers(401, json={"message": f"{forge.token} has expired"})
    with pytest.raises(AccessError, match=r": \*\*\* has expired"):
        client_of(forge).get("/user")


def test_gitcode_gets_forty_requests_a_minute(gitcode, answers, clock):
    client = client_of(gitcode, DOCSBOT_GITCODE_REQUESTS_PER_MINUTE="")
    answers(json={"login": "docsbot"})
    assert [client.get("/user") and clock.now for _ in range(41)] == [0] * 40 + [60]


def test_github_gets_a_second_between_writes_and_reads_do_not_count(github, answers, clock):
    client = client_of(github, DOCSBOT_GITHUB_WRITES_PER_MINUTE="")
    answers(json=VIEWER)
    for _ in range(3):
        client.graphql(QUERY)
        client.write("POST", "/comments", {"body": "Again."})
    assert clock.now == 2


def test_threads_share_a_pace(clock):
    pacer = RateLimiter(5, 60)
    threads = [threading.Thread(target=pacer.wait) for _ in range(21)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert clock.now == 4 * 60
