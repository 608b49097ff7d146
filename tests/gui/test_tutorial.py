"""docs/tutorial.md, step by step, and the menu entries that any page names."""

import re

from PySide6.QtWidgets import QLabel

from tests.test_manual import DOCS, PAGES, prose_of

TUTORIAL = " ".join(prose_of(DOCS / "tutorial.md").replace("−", "-").split())


def test_the_tutorial_can_be_followed(app):
    session = app.session
    weight = app.snapshot.model.parameters[0]
    app.click(app.window.transport.step)
    assert f"The weight is {weight:.4g}, and its next value is {app.snapshot.model.parameters[0]:.4g}" in TUTORIAL
    app.play_to_end()
    assert f"After {session.step} steps the status line says *{app.snapshot.outcome.status}*" in TUTORIAL

    best = app.snapshot.model.parameters[0]
    app.press("Home")
    app.type("Learning rate", "0.9")
    app.click(app.window.transport.step)
    assert weight < best < app.snapshot.model.parameters[0]
    assert len(app.snapshot.ghosts) == 1

    app.open("moons")
    app.command("finish")
    assert session.experiment.learner.name == "logistic"
    assert f"gets {app.snapshot.scores['validation']['accuracy']:.1%} of the validation" in TUTORIAL
    app.click("Pin run")
    app.choose("Model", "Neural network")
    app.command("finish")
    app.press("Ctrl+U")
    assert "code" in app.board.names

    app.command("analyze-compare")
    view = app.board.panes[0].view
    app.wait_until(lambda: any("within the noise" in each.text() for each in view.findChildren(QLabel)))
    app.settle()
    (verdict,) = [each.text() for each in view.findChildren(QLabel) if each.text().startswith("Best:")]
    assert verdict.startswith("Best: Neural network")
    assert "Decision tree" in verdict and "Logistic" not in verdict

    app.command("analyze-test-score")
    app.click("Reveal the test score")
    app.command("model-views")
    assert "network" in app.board.names


def test_the_menu_entries_in_the_manual_exist(app):
    menus, text = app.window.menus, " ".join(" ".join(map(prose_of, PAGES)).split())
    named = set(re.findall(rf"\*\*({'|'.join(menus)}) ▸ ([^*▸…]+)…?\*\*", text))
    offered = {(name, re.sub("&|[,…].*", "", each.text())) for name, menu in menus.items() for each in menu.actions()}
    assert len(named) > 10
    assert named - offered == set()
