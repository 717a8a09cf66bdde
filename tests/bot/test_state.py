"""What the bot stores in its comments, and what it lets through from a pull request."""

from datetime import UTC, datetime

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from docsbot.bot.results import runs_in
from docsbot.bot.state import Accepted, CommandReply, Inline, StoredResults, Summary, record_in
from docsbot.forges.protocol import Comment
from docsbot.model.report import Waiver
from docsbot.render.markdown import fenced, is_safe_to_quote

AWKWARD = st.lists(st.sampled_from([*'`<>@!-\n\r \\"a/\u2028', "-->", "```", "/lgtm", "<!--", "](x)"])).map("".join)


def read(body, kind):
    return record_in(Comment(id=1, author="bot", body=body, created_at=datetime.now(UTC)), "bot", kind)


def test_records_of_the_first_format_still_open():
    answer = (
        '<!-- docsbot:answer:1 {"comment":7,"index":1,"waivers":[{"versions":["2.7.1"],"apis":["torch.var"],'
        '"reason":"a \\u003e b"}],"accepted":{"by":"maintainer","reason":"ran it",'
        '"claims":[["torch.abs","f0"]]},"snoozed_until":"2027-02-01T00:00:00Z"} -->\r\n\r\nDone.'
    )
    assert read(answer, CommandReply) == CommandReply(
        7,
        1,
        (Waiver(("2.7.1",), ("torch.var",), "a > b"),),
        Accepted("maintainer", "ran it", (("torch.abs", "f0"),)),
        datetime(2027, 2, 1, tzinfo=UTC),
    )
    summary = '<!-- docsbot:summary:1 {"head":"ab","unplaced":["cd-0"],"refused":"ef"} -->'
    assert read(summary, Summary) == Summary("ab", ("cd-0",), "ef")
    assert read('<!-- docsbot:inline:1 {"fingerprint":"cd","ordinal":2} -->', Inline) == Inline("cd", 2)
    results = (
        '<!-- docsbot:results:1 {"head":"ab","files":'
        '{"a.xml":"1:eNqLjlYqyS9KztArSyxS0lEqSCwuTk0BMkqUdKJjdZSUICg2FgADPAtU"}} -->'
    )
    (run,) = runs_in([read(results, StoredResults)])
    assert (run.name, run.results[0].api, run.results[0].outcome) == ("a.xml", "torch.var", "passed")


def test_a_later_format_is_read_as_far_as_it_is_known():
    assert read('<!-- docsbot:answer:2 {"comment":7,"new":true} -->', CommandReply) == CommandReply(7)


@given(AWKWARD)
def test_any_text_survives_in_a_record_and_stays_hidden(text):
    record = CommandReply(1, waivers=(Waiver((text,), reason=text),))
    body = record.above("Shown.")
    assert read(body, CommandReply) == record
    marker, shown = MarkdownIt().render(body).split("-->")
    assert (shown, "@" in marker) == ("\n<p>Shown.</p>\n", False)


@given(AWKWARD.filter(is_safe_to_quote))
def test_nothing_breaks_out_of_a_fence(text):
    (block,) = MarkdownIt().parse(fenced(text, "suggestion"))
    assert block.content == f"{text}\n"
    assert not any(line.split()[:1] == ["/lgtm"] for line in block.content.split("\n"))
