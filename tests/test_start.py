"""Setting up: what is installed, and when it asks first."""

import runpy
import sys
from pathlib import Path

import pytest

from mlexplorer.cli import main, window

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux needs system packages")


@pytest.fixture
def install(monkeypatch):
    """Gives the commands that would be run, for a user id and an answer."""
    script = runpy.run_path(str(Path(__file__).parent.parent / "scripts" / "start.py"))

    def as_user(user, answer):
        commands = []
        monkeypatch.setattr("subprocess.call", lambda words: commands.append(words) or 0)
        monkeypatch.setattr("shutil.which", lambda name: name)
        monkeypatch.setattr("os.geteuid", lambda: user)
        monkeypatch.setattr("sys.stdin.isatty", lambda: answer is not None)
        monkeypatch.setattr("builtins.input", lambda prompt: answer)
        script["install_system_packages"](["libegl1"])
        return commands

    return as_user


def test_root_installs_without_asking_and_others_through_sudo_once_they_agree(install):
    assert [(command[0], command[-1]) for command in install(0, None)] == [("apt-get", "-qq"), ("env", "libegl1")]
    assert {command[0] for command in install(1000, "y")} == {"sudo"}


@pytest.mark.parametrize("answer", ["", "n", None])
def test_without_consent_it_only_says_what_to_run(install, answer):
    with pytest.raises(SystemExit, match="sudo apt-get install libegl1"):
        install(1000, answer)


def test_a_missing_library_is_named_before_qt_can_abort(monkeypatch, capsys):
    monkeypatch.setattr(window, "missing_packages", lambda x11: ["libxcb-cursor0"])
    assert main([]) == 2
    assert "apt-get install libxcb-cursor0" in capsys.readouterr().err
