import pytest

from mlexplorer.core.wording import listed, number, percent, short


@pytest.mark.parametrize(
    ("value", "text"),
    [(0.99146, "0.9915"), (9.99996, "10.00"), (-123456.7, "-123,457"), (1.5e-7, "1.500e-07"), (float("nan"), "–")],
)
def test_numbers_keep_four_digits(value, text):
    assert number(value) == text


def test_settings_drop_trailing_zeros_but_not_those_of_a_whole_number():
    assert [short(value) for value in (0.1, 2000.0, 1e-5)] == ["0.1", "2,000", "1e-05"]


def test_an_imperfect_score_never_reads_as_perfect():
    assert [percent(share) for share in (0.99999, 1, 0.5)] == ["99.9%", "100%", "50%"]


def test_long_lists_are_cut_short():
    assert listed(["a", "b", "c", "d"], most=2) == "a, b and 2 more"
