import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from game.context.edit_rule import judge_edit, measure_change
from tests.game.table import addon, codes

PLAIN = {"prompt": "a" * 100, "memory": ""}


def replacing(start, end):
    return f"text.slice(0, {start}) + 'b'.repeat({end - start}) + text.slice({end})"


def test_exactly_three_quarters_stands(new):
    report = new(**PLAIN, context=replacing(0, 75)).turn("start")
    assert (report.context, report.warnings) == ("b" * 75 + "a" * 25, ())
    assert report.context_change == 0.75


def test_past_it_the_model_gets_the_original_and_other_changes_are_kept(new):
    table = new(**PLAIN, context=f"state.n = addStoryCard('k', 'e'); {replacing(0, 76)}")
    report = table.turn("start")
    assert report.status == "completed"
    assert table.prompts[0].context == report.context == "a" * 100
    [warning] = report.warnings
    assert (warning.code, warning.change, warning.limit) == ("context_change_exceeded", 0.76, 0.75)
    assert "76.0%" in warning.message and "max_context_change" in warning.message
    assert (table.state["n"], len(table.cards)) == (1, 1)


@pytest.mark.parametrize(("length", "stands"), [(400, True), (401, False), (25, True), (24, False)])
def test_the_change_is_a_share_of_the_longer_text(length, stands):
    assert (judge_edit("a" * 100, "a" * length, 8000, 0.75).warnings == ()) is stands


@pytest.mark.parametrize(("limit", "changed"), [(1, 100), (0.29, 29), (0.57, 57), (0, 0)])
def test_any_limit_is_met_exactly(limit, changed):
    edited = "b" * changed + "a" * (100 - changed)
    assert judge_edit("a" * 100, edited, 8000, limit).text == edited


def test_the_text_is_cut_to_its_end_before_it_is_measured(new):
    report = new(**PLAIN, max_chars=110, context="'b'.repeat(900) + text").turn("start")
    assert (report.context, codes(report)) == ("b" * 10 + "a" * 100, ["context_truncated"])


def test_the_cut_counts_utf16_units_and_splits_no_emoji():
    assert judge_edit("🐉" * 2, "🐉" * 3, 5, 0.75).text == "🐉" * 2


def test_half_an_emoji_is_half_a_change():
    assert measure_change("🐉", "\ud83d") == 0.5


def test_stacked_sets_are_judged_by_their_total_change(new):
    table = new(**PLAIN, context=replacing(0, 40), addons=[addon("b", context=replacing(40, 80))])
    assert table.turn("start").warnings[0].change == 0.8


def test_a_set_may_take_back_what_another_changed(new):
    table = new(
        **PLAIN, context="text.toUpperCase()", addons=[addon("b", context="text.toLowerCase()")]
    )
    assert table.turn("start").context_change == 0


def test_the_largest_context_is_measured_exactly(new):
    prompt = "".join(f"{number:07} " for number in range(32_000))
    table = new(
        prompt=prompt, memory="", max_chars=256_000, context="text.slice(50) + 'x'.repeat(50)"
    )
    assert table.turn("start").context_change == 100 / 256_000


@settings(derandomize=True, deadline=None, database=None)
@given(st.text("abc", min_size=1, max_size=300), st.text("abc", max_size=300))
def test_the_quick_measure_agrees_with_the_plain_one(one, other):
    assert measure_change(one, other) == pytest.approx(Levenshtein.normalized_distance(one, other))
