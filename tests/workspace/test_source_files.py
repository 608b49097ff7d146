import pytest

from mlexplorer.learners import learner_named
from mlexplorer.workspace.source_files import sources_of


@pytest.mark.parametrize(("model", "family", "stranger"), [("svm", "kernel", "bayes"), ("gda", "bayes", "kernel")])
def test_a_learner_lists_its_own_family_and_no_other(model, family, stranger):
    folders = {source.path.split("/")[1] for source in sources_of(learner_named(model))}
    assert family in folders and stranger not in folders
