import pytest

import ntuple


@pytest.mark.parametrize("keys", [{"gaems": 5}, {"rules": {"gaems": 5}}])
def test_an_unknown_keyword_is_the_users_error(keys, tmp_path):
    with pytest.raises(ntuple.UserError, match="gaems"):
        ntuple.selfplay(store=tmp_path, **keys)


def test_every_public_name_exists():
    assert all(callable(getattr(ntuple, name)) for name in ntuple.__all__)
