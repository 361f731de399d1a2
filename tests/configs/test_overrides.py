import pytest
from hydra.core.override_parser.overrides_parser import OverridesParser
from hypothesis import given, settings
from hypothesis import strategies as st

from ntuple.configs.composition import compose
from ntuple.configs.overrides import prepare, quote


def parsed(command, argument, sweeping=False):
    return OverridesParser.create().parse_override(prepare(command, [argument], None, sweeping)[0])


@pytest.mark.parametrize("text", ["12345e10", "00123456", "1_000", "inf", "mes données/a,b=c (2)"])
def test_text_stays_text(text):
    assert parsed("lineage", f"run={text}").value() == text


def test_each_element_of_a_list_or_a_sweep_is_quoted_alone():
    assert parsed("compare", "runs=[12345e10, 007,'x,y']").value() == ["12345e10", "007", "x,y"]
    sweep = parsed("train", "data=1e5,[2e5,3e5]", sweeping=True).sweep_string_iterator()
    assert list(sweep) == ["'1e5'", "['2e5','3e5']"]


def test_null_and_numbers_keep_their_meaning():
    assert parsed("selfplay", "leaf=null").value() is None
    assert parsed("selfplay", "games=1e5").value() == 100_000


@settings(max_examples=25, deadline=None, database=None)
@given(st.lists(st.sampled_from(["\\", "'", '"', "${", "}", "a", " ", "é"])).map("".join))
def test_any_quoted_text_arrives_unchanged(text):
    assert compose("lineage", [f"run={quote(text)}"])["run"] == text


def test_a_shorthand_applies_only_where_its_key_exists():
    assert prepare("propose", ["layout=small"]) == ["extends='small'"]
    assert prepare("train", ["layout=small"]) == ["layout='small'"]
