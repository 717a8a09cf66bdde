"""The decision alone: events and a clock in, actions out."""

from datetime import UTC, datetime, timedelta
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from docsbot.bot.triage.decision import PullContent, decide
from docsbot.bot.triage.notices import Notice
from docsbot.bot.triage.wording import Wording
from docsbot.forges.protocol import Comment, Conversation, Event, EventKind, PullRequest
from docsbot.git.graph import Revision
from docsbot.model.errors import DocsbotError
from docsbot.model.settings.loading import load_settings
from tests.bot.triage.days import CLOSING, STALE

START = datetime(2030, 1, 1, tzinfo=UTC)
SETTINGS = load_settings("bot: {robots: [ci]}\n" + CLOSING + "  robot_commands: [compile]\n")
PULL = PullRequest(
    repository="o/r", number=1, url="", state="open", author="author", created_at=START, updated_at=START,
    base_branch="main", head_sha="b", head_branch="x", head_repository="o/r",
)  # fmt: skip
NOTHING = PullContent()
KINDS = get_args(EventKind)


def at(day):
    return START + timedelta(days=day)


def did(actor, day, kind="comment", text="Please reword this.", **more):
    return Event(kind, actor, at(day), text, by_member=actor.startswith("member"), **more)


def history(events, comments=(), labels=()):
    pull = replace(PULL, labels=tuple(labels))
    return Conversation(pull=pull, login="docs-robot", comments=tuple(comments), events=tuple(events))


def own(body, day):
    return Comment(id=1, author="docs-robot", body=body, created_at=at(day))


def daily(events, content=NOTHING, days=90):
    """Each day's decision, with its actions carried out before the next."""
    comments, labels, own_events, decisions = [], set(), [], []
    for day in range(days):
        known = history([event for event in events if event.at <= at(day)] + own_events, comments, labels)
        decisions.append(decision := decide(known, content, SETTINGS, at(day)))
        for action in map(Wording(PULL, decision, SETTINGS, at(day)).action, decision.actions):
            if action.comment:
                comments.append(own(action.comment, day))
                own_events.append(did("docs-robot", day, text=action.comment))
            if action.kind == "label":
                own_events.append(did("docs-robot", day, "label", STALE))
            labels ^= {STALE} if action.kind in ("label", "unlabel") else set()
        if "close" in decision.actions:
            break
        if decision.actions:
            again = history([*known.events, *own_events], comments, labels)
            assert decide(again, content, SETTINGS, at(day)).actions == ()
    return decisions


def steps(events, **more):
    return {day: list(found.actions) for day, found in enumerate(daily(events, **more)) if found.actions}


def events_by(actors, kinds=KINDS, last_day=60):
    texts = ["", "Please reword this.", "/lgtm", "compile", "@member2 have a look", "/docsbot snooze 30d"]
    one = st.builds(
        did, st.sampled_from(actors), st.integers(0, last_day), st.sampled_from(kinds), st.sampled_from(texts),
        thread=st.sampled_from("xy"), resolved=st.booleans(), head=st.sampled_from(["", "a", "b"]),
    )  # fmt: skip
    return st.lists(one, max_size=6)


PEOPLE = ["author", "member", "member2", "visitor"]
CONTENTS = st.sampled_from(
    [NOTHING, PullContent(errors=("An error.",)), PullContent(revisions=(Revision("b", START, ("a",)),))]
)
AGAINST_THE_AUTHOR = {"remind", "label", "warn", "close"}


@given(
    events_by(PEOPLE),
    st.sampled_from(["push", "comment", "line comment", "opening"]),
    st.lists(st.tuples(st.sampled_from(["remind", "warn"]), st.integers(0, 200))),
    st.booleans(),
    st.integers(60, 5000),
)
def test_once_the_author_has_answered_no_wait_makes_it_stale(earlier, answer, posted, labelled, today):
    comments = [own(Notice(step, "b").above(""), day) for step, day in posted]
    known = history([*earlier, did("author", 60, answer, "Done.")], comments, [STALE] * labelled)
    decision = decide(known, NOTHING, SETTINGS, at(today))
    assert not decision.wait_state.authors_turn
    assert decision.actions == ("unlabel",) * labelled


@given(events_by(PEOPLE), CONTENTS)
def test_what_waits_on_reviewers_is_never_labelled_or_closed(events, content):
    for decision in daily(events, content):
        assert decision.wait_state.authors_turn or AGAINST_THE_AUTHOR.isdisjoint(decision.actions)


@given(events_by(PEOPLE), events_by(["ci", "CI", "helper[bot]"], last_day=90), events_by(PEOPLE, ["label"]), CONTENTS)
def test_robots_and_labels_change_no_outcome(events, robots, labels, content):
    assert daily([*robots, *events, *labels], content) == daily(events, content)


@given(events_by(PEOPLE), st.integers(20, 40), CONTENTS)
def test_closing_follows_a_reminder_a_warning_and_silence(others, interruption, content):
    events = [did("member", 1), did("visitor", interruption), *others]
    done = steps(events, content=content)
    for closed in [day for day, actions in done.items() if "close" in actions]:
        warned, reminded = (max(day for day in done if step in done[day]) for step in ("warn", "remind"))
        assert reminded + 14 <= warned <= closed - 7
        assert not [event for event in events if event.kind != "label" and at(warned) < event.at <= at(closed)]


@pytest.mark.parametrize(
    ("events", "authors_turn"),
    [
        ([], False),
        ([did("member", 1)], True),
        ([did("member", 1, "review")], True),
        ([did("visitor", 1, "change request")], True),
        ([did("visitor", 1, "line comment")], True),
        ([did("member", 1, text="@Author 请补充测试")], True),
        ([did("member", 1, text="Use this:\n```\n@cache\n```")], True),
        ([did("member", 1, text="> lgtm\n\nNot yet.")], True),
        ([did("visitor", 1, text="@author any news?")], False),
        ([did("member", 1, text="请@member2 看一下")], False),
        ([did("member", 1, text="The runner is down.\n/docsbot snooze 2w")], False),
        ([did("member", 1, text="compile\r\n/assign")], False),
        ([did("member", 1, "line comment", resolved=True)], False),
        ([did("member", 1, "review", "")], False),
        ([did("member", 1), did("AUTHOR", 1)], False),
        ([did("member", 1), did("member2", 2, "push")], False),
        ([did("member", 1), did("author", 2, text="/docsbot snooze 2w")], True),
        ([did("member", 1), did("member2", 2, text="LGTM，辛苦了")], False),
        ([did("member", 1), did("visitor", 2, text="lgtm")], True),
        ([did("member", 1, "line comment"), did("member", 1, "approval")], False),
        ([did("member", 1, "change request"), did("member2", 2, "approval")], True),
        ([did("member", 1, "change request"), did("member", 2, text="/lgtm cancel")], True),
        ([did("member", 1, "approval"), did("member", 2, text="Thanks!")], False),
        ([did("member", 1, "approval"), did("member2", 2, "line comment")], True),
        ([did("docs-robot", 1, "line comment", "<!-- docsbot:inline:1 {} -->")], False),
        ([did("docs-robot", 1, "line comment", "The account's owner wrote this.")], True),
    ],
)
def test_whose_turn(events, authors_turn):
    assert decide(history(events), NOTHING, SETTINGS, at(3)).wait_state.authors_turn == authors_turn


@pytest.mark.parametrize(
    "text",
    [
        "<!-- /lgtm -->",
        "See the template:\n<!--\n/lgtm\n-->",
        "```\n/lgtm\n```",
        "~~~\nlgtm\n~~~",
        "`lgtm`",
        "Type this:\n\n    /lgtm",
        "<pre>\nlgtm\n</pre>",
        "LGTM once you fix the table",
        "LGTM，但请先修改表格",
    ],
)
def test_hidden_quoted_and_conditional_words_are_no_approval(text):
    waiting = decide(history([did("member", 1), did("member", 2, text=text)]), NOTHING, SETTINGS, at(3)).wait_state
    assert (waiting.approved, waiting.authors_turn) == (False, True)


@pytest.mark.parametrize(
    "last",
    [
        did("member", 3, text="I will review this next week."),
        did("member", 3, "review", "@author 收到，我下周看。"),
        did("member", 3, "line comment", "I will check this row myself."),
        did("member2", 3, text="Could someone review this again?"),
        did("member2", 3, "review request", ""),
    ],
)
def test_a_promise_or_a_call_for_review_starts_no_clock(last):
    assert steps([did("member", 1, "change request"), did("author", 2, "push"), last]) == {}


@pytest.mark.parametrize("by", ["author", "member", "visitor"])
def test_anyones_request_for_review_hands_the_turn_to_the_reviewers(by):
    assert steps([did("member", 1, "change request"), did(by, 2, "review request", "")]) == {}


@pytest.mark.parametrize(
    ("events", "content", "closes"),
    [
        ([did("member", 1, text="Not yet.")], NOTHING, False),
        ([did("member", 1), did("author", 1), did("member", 2, text="Not yet.")], NOTHING, False),
        ([did("member", 1, text="Not yet.")], PullContent(errors=("An error.",)), True),
        ([did("member", 1), did("member", 2, text="I will look again next week.")], NOTHING, True),
        ([did("member", 1, text="LGTM once you fix the table")], NOTHING, True),
        ([did("member", 1, "change request", "")], NOTHING, True),
        ([did("member", 1, "line comment", "```suggestion\nText\n```")], NOTHING, True),
    ],
)
def test_closing_needs_something_concrete_that_was_left_unanswered(events, content, closes):
    done = [action for actions in steps(events, content=content).values() for action in actions]
    assert done == ["remind", "label", *["warn", "close"] * closes]


def test_the_whole_course():
    assert steps([did("member", 1)]) == {15: ["remind"], 29: ["label", "warn"], 36: ["close"]}


def test_a_word_from_anyone_after_the_warning_calls_for_a_new_one():
    done = steps([did("member", 1), did("visitor", 35, text="Please keep this open.")])
    assert done == {15: ["remind"], 29: ["label", "warn"], 49: ["warn"], 56: ["close"]}


def test_a_nudge_keeps_the_place_in_the_reviewers_queue():
    events = [did("member", 1), did("author", 2, "push"), did("author", 30, text="Ping.")]
    assert decide(history(events), NOTHING, SETTINGS, at(40)).wait_state.since == at(2)


@pytest.mark.parametrize(
    ("reviewed", "revisions", "authors_turn"),
    [
        ("b", [("b", 0, "author")], True),
        ("a", [("b", 0, "author"), ("a", 0, "author")], False),
        ("a", [("b", 2, "fixer[bot]"), ("a", 0, "author")], True),
        ("a", [("b", 2, "docsbot"), ("a", 0, "author")], True),
    ],
    ids=["no push", "an old commit pushed after the review", "a robot's commit", "docsbot's commit"],
)
def test_pushes(reviewed, revisions, authors_turn):
    content = PullContent(revisions=tuple(Revision(commit, at(day), (name,)) for commit, day, name in revisions))
    known = history([did("member", 1, "change request", head=reviewed)])
    assert decide(known, content, SETTINGS, at(3)).wait_state.authors_turn == authors_turn


def test_stored_notices_still_open_and_a_promised_day_is_kept():
    stored = [
        own('<!-- docsbot:triage:1 {"step":"remind","head":"b","said":["conflicts","duplicate:7"]} -->\n\nText', 15),
        own('<!-- docsbot:triage:1 {"step":"warn","head":"b","closes_at":"2030-03-02T00:00:00Z"} -->\n\nText', 29),
    ]
    known = history([did("member", 1)], stored, [STALE])
    assert [decide(known, NOTHING, SETTINGS, at(day)).actions for day in (59, 60)] == [(), ("close",)]


def test_a_forged_warning_closes_nothing():
    forged = [
        replace(own(Notice(step, "b").above(""), day), author="visitor") for step, day in (("remind", 2), ("warn", 3))
    ]
    assert decide(history([did("member", 1)], forged), NOTHING, SETTINGS, at(99)).actions == ("remind",)


@pytest.mark.parametrize("line", ["remind_after_days: 0", "stale_label: 'a, b'", "approvals: ['']", "max_writes: -1"])
def test_bad_settings_name_their_key(line):
    with pytest.raises(DocsbotError, match=line.partition(":")[0]):
        load_settings(f"triage:\n  {line}\n")
