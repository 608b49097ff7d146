import json
import os
import subprocess
import sys

import pytest

from mlexplorer.cli import main


@pytest.fixture
def csv(tmp_path):
    path = tmp_path / "sales.csv"
    rows = [f"{tv},{'south' if tv % 3 else 'north'},{3 + 0.5 * tv + 2 * bool(tv % 3)}" for tv in range(0, 60, 2)]
    path.write_text("\n".join(["TV,Region,Sales", *rows]))
    return str(path)


def test_it_reports_coefficients_in_original_units(csv, capsys):
    assert main(["train", csv, "--model", "linear", "--target", " sales", "--split", "100/0/0", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["status"] == "converged"
    assert result["intercept"] == pytest.approx(3, abs=1e-3)
    assert result["coefficients"] == pytest.approx({"TV": 0.5, "Region=south": 2}, abs=1e-3)


def test_the_readable_report_sets_scores_beside_the_baseline(capsys):
    assert main(["train", "iris", "--model", "logistic", "--epochs", "50"]) == 0
    out = capsys.readouterr().out
    assert "baseline (validation)" in out
    assert "33.3%" in out


def test_a_diverged_run_still_reports_and_exits_with_1(capsys):
    assert main(["train", "line", "--model", "linear", "--set", "learning_rate=9", "--json"]) == 1
    assert json.loads(capsys.readouterr().out)["status"] == "diverged"


def test_a_setting_that_does_nothing_is_noted(capsys):
    main(["train", "line", "--model", "linear", "--set", "strength=5", "--json"])
    assert "With these settings, strength has no effect." in json.loads(capsys.readouterr().out)["notes"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("nowhere.csv --model linear", "no file named 'nowhere.csv'"),
        ("line --model lineer", "no model named 'lineer'"),
        ("line --model linear --target Profit", "no column named 'Profit'"),
        ("line --model linear --set rate=1", "no setting named 'rate'"),
        ("line --model linear --set learning_rate=fast", "'fast' will not do for learning rate"),
        ("line --model linear --set learning_rate=nan", "finite"),
        ("line --model linear --set batch_size=0", "Batch size must be from 1"),
        ("line --model mlp --set optimizer=newton", "'newton' will not do for optimizer"),
        ("line --model mlp --set hidden=4096,4096", "parameters; the limit is"),
        ("line --model linear --split 60/20/30", "add up to 100"),
        ("line --model linear --seed -1", "Seed must be from 0"),
        ("line --model linear --features ,", "at least one feature"),
        ("line", "--model"),
    ],
)
def test_bad_input_exits_with_2_and_one_sentence(words, cause, capsys):
    assert main(["train", *words.split()]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_list_names_what_train_takes(capsys):
    main(["list", "--json"])
    listing = json.loads(capsys.readouterr().out)
    assert {"linear", "logistic", "mlp"} <= set(listing["models"])
    assert {"iris", "penguins", "spirals"} <= set(listing["datasets"])


def test_commands_and_the_api_never_import_qt():
    code = (
        "import sys, mlexplorer.cli, mlexplorer; mlexplorer.train('line', model='linear');"
        "mlexplorer.cli.main(['train', 'line', '--model', 'linear']); sys.exit('PySide6' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display_it_says_what_to_do():
    environment = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}
    done = subprocess.run([sys.executable, "-m", "mlexplorer"], capture_output=True, text=True, env=environment)
    assert done.returncode == 2
    assert done.stderr.startswith("There is no display")
