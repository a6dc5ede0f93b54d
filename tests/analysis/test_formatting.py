import pytest

from tembo_sim.analysis.core.formatting import amount


@pytest.mark.parametrize(
    ("share", "written"), [(0, "0.0%"), (1e-8, "0.0%"), (1 - 1e-8, "100.0%"), (1e-6, "0.0001%"), (0.412, "41.2%")]
)
def test_a_share_has_more_decimals_only_where_they_show_something(share, written):
    assert amount(share, True) == written
