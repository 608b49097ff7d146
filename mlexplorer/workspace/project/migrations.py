"""The versions of the project format.

Names of models, settings and the fields of states are part of it. When one is renamed or changes its meaning, append
a function that turns the last version's manifest into the new one, and add fixtures of the new version beside the
old ones in tests/workspace/fixtures. That raises the version. Never edit a migration or a fixture that was released.
"""

from mlexplorer.workspace.project.archive import Format

PROJECT = Format("project", migrations=())
