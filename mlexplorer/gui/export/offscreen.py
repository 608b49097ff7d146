"""Pictures of a project with no window, for `mlexplorer export`."""

from pathlib import Path

from PySide6.QtCore import QSize

from mlexplorer.core.errors import InputError
from mlexplorer.core.progress import Progress
from mlexplorer.core.wording import listed
from mlexplorer.gui.app import application, share_the_process
from mlexplorer.gui.export.picture_job import PictureJob
from mlexplorer.gui.runtime.jobs import Jobs
from mlexplorer.gui.shell.pane import views_for
from mlexplorer.gui.shell.window import apply_theme
from mlexplorer.gui.widgets.theme import THEMES
from mlexplorer.workspace.arrangement import Arrangement, OpenView
from mlexplorer.workspace.project import Project

_WAIT_MS = 2


def save_picture(
    project: Project, path: Path, view: str | None, size: tuple[int, int], theme: str, progress: Progress
) -> None:
    themes = {each.key: each for each in THEMES}
    if theme not in themes:
        raise InputError(f"There is no theme named '{theme}'. The themes are {listed(list(themes))}.")
    layout = _only(view, project) if view else project.layout
    app = application()
    apply_theme(themes[theme])
    share_the_process(app)
    jobs, errors = Jobs(), list[Exception]()
    picture_job = PictureJob(path, lambda: project.race, layout, QSize(*size), app)
    job = jobs.start("", picture_job.save, lambda _: None, errors.append)
    try:
        while not job.wait(_WAIT_MS):
            app.processEvents()
            progress(job.share)
        jobs.collect()
    finally:
        jobs.stop()
        picture_job.close()
    if errors:
        raise errors[0]


def _only(name: str, project: Project) -> Arrangement:
    offered = views_for(project.race.snapshot())
    if name not in offered:
        raise InputError(f"This project has no view named '{name}'. Its views are {listed(list(offered), most=30)}.")
    saved = next((view for view in project.layout.views if view and view.name == name), OpenView(name=name))
    return project.layout.edit(views=(saved,), enlarged=0)
