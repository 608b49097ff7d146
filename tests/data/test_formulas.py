import numpy as np
import pytest

from mlexplorer.core.errors import InputError
from mlexplorer.data.dataset import Column, Dataset
from mlexplorer.data.formulas import as_written, columns_in, evaluate

NAN = np.nan
DATES = np.array(["2024-02-29T13:30", "1969-12-31T23:00", "NaT"], "M8[s]")
TABLE = Dataset(
    "t",
    (
        Column.of_numbers("a", [1, 4, NAN]),
        Column.of_numbers("a b", [2, 0, 3]),
        Column.of_numbers("Sepal.Length", [5, 6, 7]),
        Column.of_numbers("class", [1, 2, 3]),
        Column.of_numbers("1stFlrSF", [10, 20, 30]),
        Column.of_numbers("km/h", [7, 8, 9]),
        Column.of_numbers("year", [2020, 2000, 1990]),
        Column.of_numbers("größe", [1, 2, 3]),
        Column.of_labels("Sex", ["female", "male", ""]),
        Column.of_labels("zip", ["10", "20", "10"]),
        Column("Name", "text", np.array(["Mrs. Ada", "Mr. Bo", ""], object)),
        Column("sold", "date", np.where(np.isnat(DATES), NAN, DATES.astype(float) / 86_400)),
    ),
)


@pytest.mark.parametrize(
    ("formula", "values"),
    [
        ("a + a b * 2", [5, 4, NAN]),
        ("-a^2", [-1, -16, NAN]),
        ("2^3^2 + a - a", [512, 512, NAN]),
        ("a² × 2 − 1 ÷ 2", [1.5, 31.5, NAN]),
        ("sepal.length / CLASS", [5, 3, 7 / 3]),
        ("1stFlrSF + `km/h` + 1e1", [27, 38, 49]),
        ("größe % 2", [1, 0, 1]),
        ("LOG(a)", [0, np.log(4), NAN]),
        ("round(class + 1.5)", [3, 4, 5]),
        ("a / a b", [0.5, NAN, NAN]),
        ("a / a b > 1", [0, NAN, NAN]),
        ("if(a b > 0, class / a b, gap)", [0.5, NAN, 1]),
        ("max(a, 2)", [2, 4, NAN]),
        ("1 < class <= 2", [0, 1, 0]),
        ("a = 4", [0, 1, NAN]),
        ("a <> 4 & class < 3", [1, 0, 0]),
        ("missing(a) or a > 2", [0, 1, 1]),
        ("not a > 2", [1, 0, NAN]),
        ("Sex = “Female”", [1, 0, NAN]),
        ("'male' != Sex", [1, 0, NAN]),
        ("missing(Sex)", [0, 0, 1]),
        ("zip > 15", [0, 1, 0]),
        ('contains(Name, "mrs") + length(Name)', [9, 6, NAN]),
        ('contains(Name, "a = #b")', [0, 0, NAN]),
        ("year(sold) - year", [4, -31, NAN]),
        ("month(sold) * 100 + day(sold)", [229, 1231, NAN]),
        ("weekday(sold) * 100 + hour(sold)", [413, 323, NAN]),
        ('sold >= "2024-01-01"', [1, 0, NAN]),
        ("9^9^9^9 + a", [NAN] * 3),
        ("exp(log(a b))", [2, NAN, 3]),
        ("a +\n0x" + "f" * 270, [NAN] * 3),
    ],
)
def test_values(formula, values):
    np.testing.assert_allclose(evaluate(formula, TABLE), values)


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("", "empty"),
        ("a +", "cannot be read"),
        ("a # 2", "cannot be read"),
        ("a * 1,5", "comma"),
        ("b", "no column named 'b'"),
        ("Sex = female", "Put text in quotes"),
        ('Sex = "woman"', "female or male"),
        ("Sex + 1", "holds names"),
        ('Sex > "male"', "only be compared"),
        ("year(a)", "dates"),
        ('sold > "1/2/2024"', "2024-12-31"),
        ("log(a, 2)", "takes 1"),
        ("mean(a)", "no function named 'mean'"),
        ("a+" * 200 + "a", "300"),
        ("a.__class__", "arithmetic only"),
        ("__import__('os')", "no function named"),
        ("[a for x in (1, 2)]", "arithmetic only"),
        ("(lambda: 1)()", "arithmetic only"),
        ("a[0]", "arithmetic only"),
        ("column_0_ + a", "no column named"),
    ],
)
def test_refusals_name_their_cause(formula, cause):
    with pytest.raises(InputError, match=cause):
        evaluate(formula, TABLE)


@pytest.mark.parametrize("name", ["a`b", "x (cm)", "2019", "log", "and", "gap", "not", 'say "hi"', "a#b", "x²"])
def test_any_name_can_be_written(name):
    table = Dataset("t", (Column.of_numbers(name, [3.0]),))
    assert evaluate(f"log({as_written(name)}) * 0 + {as_written(name)}", table) == [3]
    assert columns_in(as_written(name), table) == (name,)
