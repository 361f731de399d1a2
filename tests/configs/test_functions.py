import re
from typing import get_args, get_origin

import pytest

import ntuple
from ntuple.configs.commands import COMMANDS, load_command
from ntuple.configs.overrides import from_keywords
from ntuple.configs.schema import parse


def wants_a_list(annotation):
    return get_origin(annotation) in (list, tuple) or any(map(wants_a_list, get_args(annotation)))


@pytest.mark.parametrize("command", COMMANDS)
def test_a_text_for_a_list_is_one_item_or_is_plainly_refused(command):
    for key, field in load_command(command).config.model_fields.items():
        if wants_a_list(field.annotation):
            try:
                taken = parse(field.rebuild_annotation(), "hand", key)
            except ntuple.UserError as error:
                assert re.fullmatch(rf"Bad value {key}(\.0)?=hand: [\w ,:{{}}\[\]]+\.", str(error))
                assert "valid" not in str(error)
            else:
                assert taken in ("hand", ["hand"], ("hand",)), key


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"leaves": 5}, "leaves"),
        ({"leaves": {"hand", "v1"}}, "leaves= takes no set"),
        ({"depth": 10**5000}, "depth= is longer than the limit"),
        ({"seeds": range(10**5000)}, "seeds= is longer than the limit"),
        ({"config_dir": "nowhere"}, "config_dir=nowhere is not a folder"),
    ],
)
def test_a_bad_keyword_is_named(store, keys, cause):
    with pytest.raises(ntuple.UserError, match=cause):
        ntuple.ladder(store=store, **keys)


def test_whatever_holds_items_in_order_is_a_list():
    for leaves in (("a", "b"), {"a": 1, "b": 2}.keys(), (name for name in "ab")):
        assert list(from_keywords({"leaves": leaves})) == ["leaves=['a','b']"]
