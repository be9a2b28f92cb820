from contextlib import closing
from itertools import chain, repeat

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from redraft import Client, Record, RedraftError, SetupError, client
from redraft_core.records import Failure, Notice, Pair
from redraft_evaluation.benchmarks.service_processes import LOOPBACK, free_port
from tests.service.flaky import FlakyLink
from tests.service.toys import make_pairs

UNREADABLE = Failure("unreadable", Notice("bad_file", "The file is damaged."))


def test_a_stream_is_split_to_fit_the_servers_limits_and_keeps_its_order(open_site):
    site = open_site(max_batch_pairs=7, max_body_bytes=2_000)
    site.work()
    huge = Pair("huge", "Long. " * 500, "Two.", student_id="s")
    pairs = [UNREADABLE, *make_pairs(20), huge, UNREADABLE, *make_pairs(20, "q"), UNREADABLE]
    ticks = []
    outcomes = list(site.client.analyze_stream(iter(pairs), ticks.append))
    assert [outcome.id for outcome in outcomes] == [pair.id for pair in pairs]
    failures = [outcome for outcome in outcomes if isinstance(outcome, Failure)]
    assert [f.error.code for f in failures] == ["bad_file", "body_too_large", *["bad_file"] * 2]
    assert failures[1].student_id == "s" and sum(ticks) == len(pairs)
    assert list(site.client.analyze_stream([UNREADABLE])) == [UNREADABLE]


def test_an_endless_stream_is_read_only_a_little_ahead_and_cancelled_when_dropped(
    open_site, monkeypatch
):
    monkeypatch.setattr(client, "STREAM_BATCH_PAIRS", 4)
    site = open_site()
    endless = chain([UNREADABLE], repeat(make_pairs(1)[0]))
    with closing(site.client.analyze_stream(endless)) as outcomes:
        assert next(outcomes) == UNREADABLE
    statuses = [batch["status"] for batch in site.client.batches()]
    assert statuses == ["cancelled"] * client.STREAM_BATCHES_IN_FLIGHT


def test_a_lost_reply_makes_no_second_batch_and_a_broken_stream_no_second_line(open_site):
    site = open_site()
    site.work()
    with closing(FlakyLink(site.url, [1, 1])) as link, Client(link.url, site.key) as flaky:
        flaky._has_answered = True
        batch_id = flaky.submit(make_pairs(100))["id"]
        assert not link.cuts
    assert [batch["id"] for batch in site.client.batches()] == [batch_id]

    ticks = []
    site.client.wait(batch_id, ticks.append, timeout=60)
    with closing(FlakyLink(site.url, [9_000] * 3)) as link, Client(link.url, site.key) as flaky:
        records = list(flaky.results(batch_id))
        assert not link.cuts
    assert [record["id"] for record in records] == [pair.id for pair in make_pairs(100)]
    assert isinstance(records[0], Record) and sum(ticks) == 100


@settings(max_examples=50, derandomize=True)
@given(st.lists(st.text("ab\r\n", max_size=5).map(str.encode)))
def test_lines_are_whole_however_a_reply_is_cut_and_an_unfinished_one_is_dropped(pieces):
    assert list(client._whole_lines(pieces)) == b"".join(pieces).split(b"\n")[:-1]


def test_all_pages_of_batches_are_listed(open_site):
    site = open_site()
    ids = [site.client.submit(make_pairs(1))["id"] for _ in range(55)]
    assert [batch["id"] for batch in site.client.batches()] == ids[::-1]


def test_set_up_mistakes_are_explained(open_site, monkeypatch):
    site = open_site()
    with pytest.raises(SetupError, match="REDRAFT_API_KEY"):
        Client(site.url)
    with pytest.raises(SetupError, match="not a URL"):
        Client("localhost:8000", site.key)
    with pytest.raises(SetupError, match="valid API key"):
        Client(site.url, "wrong").batch("b")
    with pytest.raises(SetupError, match="cannot be reached"):
        Client(f"http://{LOOPBACK}:{free_port()}", site.key, retry_seconds=0.2).batch("b")
    monkeypatch.setenv("REDRAFT_API_KEY", site.key)
    with pytest.raises(RedraftError, match="no such batch"):
        Client(site.url).batch("b")
    with pytest.raises(TimeoutError):
        site.client.wait(site.client.submit(make_pairs(1))["id"], timeout=0)
