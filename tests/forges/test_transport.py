"""Waiting and retrying, on a clock that only sleeping moves."""

import threading

import pytest

from docsbot.forges import transport
from docsbot.forges.transport import ForgeError, OutcomeUnknownError, RateLimiter, TemporaryError
from tests.standins.project import ONE_VERSION, connect, start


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


def connected(stand_in, **environment):
    start(stand_in)
    stand_in.open_pull(ONE_VERSION)
    return connect(stand_in, DOCSBOT_RETRY_SECONDS="", **environment)


@pytest.mark.parametrize(
    ("status", "headers", "body", "wait"),
    [
        (429, {}, {}, 60),
        (429, {"Retry-After": "7"}, {}, 7),
        (403, {"Retry-After": "7"}, {}, 7),
        (403, {}, {"message": "You have exceeded a secondary rate limit."}, 60),
        (403, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "1029"}, {}, 30),
        (200, {}, {"errors": [{"type": "RATE_LIMITED", "message": "API rate limit exceeded"}]}, 60),
    ],
)
def test_each_form_of_githubs_rate_limit_is_waited_out(github, clock, status, headers, body, wait):
    client = connected(github)
    github.fail("POST", "/graphql", status, headers=headers, body=body)
    assert client.pull_request(1).number == 1
    assert clock.now == wait


def test_waits_for_a_rate_limit_grow_and_end(forge, clock):
    client = connected(forge)
    forge.fail("GET|POST", ".", 429, times=99)
    with pytest.raises(TemporaryError, match="rate limit"):
        client.pull_request(1)
    assert (clock.now, len(forge.requests)) == (60 + 120, 3)


def test_a_long_limit_holds_back_later_requests_without_sleeping(forge, clock):
    client = connected(forge)
    forge.fail("GET|POST", ".", 429, headers={"Retry-After": "3600"})
    for _ in range(2):
        with pytest.raises(TemporaryError, match="60 minutes"):
            client.pull_request(1)
    assert (clock.now, len(forge.requests)) == (0, 1)


def test_a_read_is_retried_and_a_post_is_not(forge, clock):
    client = connected(forge)
    forge.fail("GET|POST", "/graphql|/pulls/1$", 502, body=b"<html>Bad gateway</html>", times=3)
    assert client.pull_request(1).number == 1
    forge.fail("POST", "/comments", 502, times=9)
    with pytest.raises(OutcomeUnknownError):
        client.post_comment(1, "Once.")
    assert len(forge.writes) == 1


def test_partial_graphql_data_is_a_failure(github, clock):
    client = connected(github)
    github.fail("POST", "/graphql", 200, body={"data": {"repository": None}, "errors": [{"message": "slow"}]}, times=9)
    with pytest.raises(TemporaryError, match="slow"):
        client.conversation(1)


def test_an_error_inside_gitcodes_success_is_of_unknown_outcome(gitcode):
    client = connected(gitcode)
    gitcode.fail("POST", "/comments", 200, body={"error_code": 200, "error_message": "could not parse"})
    with pytest.raises(OutcomeUnknownError):
        client.post_comment(1, "Once.")


def test_a_token_that_the_forge_quotes_is_redacted(forge):
    client = connected(forge)
    forge.fail("GET|POST", ".", 401, body={"message": f"{forge.token} has expired"})
    with pytest.raises(ForgeError, match=r": \*\*\* has expired"):
        client.pull_request(1)


def test_gitcode_gets_forty_requests_a_minute(gitcode, clock):
    client = connected(gitcode, DOCSBOT_GITCODE_REQUESTS_PER_MINUTE="")
    times = [client.pull_request(1) and clock.now for _ in range(41)]
    assert times == [0] * 40 + [60]


def test_github_gets_a_second_between_writes_and_reads_do_not_count(github, clock):
    client = connected(github, DOCSBOT_GITHUB_WRITES_PER_MINUTE="")
    for _ in range(3):
        client.conversation(1)
        client.post_comment(1, "Again.")
    assert clock.now == 2


def test_threads_share_a_pace(clock):
    pacer = RateLimiter(5, 60)
    threads = [threading.Thread(target=pacer.wait) for _ in range(21)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert clock.now == 4 * 60
