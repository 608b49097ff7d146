"""Principal component analysis as it is offered: its setting, limits and ending."""

from typing import Annotated, ClassVar, Self

from mlexplorer.core.arrays import is_sparse
from mlexplorer.core.capabilities.embedding import (
    Components,
)
from mlexplorer.core.errors import InputError, TooManyRowsError
from mlexplorer.core.learner import Outcome
from mlexplorer.core.settings import Control, given
from mlexplorer.core.task import Samples
from mlexplorer.core.wording import counted, percent
from mlexplorer.learn import State
from mlexplorer.learners.algorithms import Stepwise, as_algorithm
from mlexplorer.learners.unsupervised import codes
from mlexplorer.learners.unsupervised.pca import algorithm
from mlexplorer.learners.unsupervised.pca.explain import Projection
from mlexplorer.numerics.fast.principal_axes import most_rows, most_sparse_axes

_FOUND_AT_LEAST = 64


class PrincipalComponents(Stepwise[Samples]):
    name: ClassVar[str] = "pca"
    title: ClassVar[str] = "Principal components"
    summary: ClassVar[str] = "Finds the directions in which the data varies most, and keeps only those."
    rank: ClassVar[int] = 140
    algorithm = algorithm.PrincipalComponents
    paradigm = "unsupervised"
    every_level = True
    holds_out = False
    refits = True

    k: Annotated[int | None, Control("Components k", "How many directions to keep.", 1, 1_000, span=(1, 64))] = None

    def check(self, task: Samples) -> None:
        codes.check_varies(task)
        task.check_held_out(self.k or 1, "codes")
        if self.k and self.k > min(task.rows, task.width):
            scarce = counted(task.width, "feature") if task.width <= task.rows else counted(task.rows, "training row")
            raise InputError(f"There cannot be {self.k:,} components with only {scarce}.")
        if is_sparse(task.x):
            if (self.k or 0) > (most := max(_FOUND_AT_LEAST, most_sparse_axes(task.width, task.x.nnz))):
                raise InputError(f"With this many words there can be up to {most:,} components, not {self.k:,}.")
        elif task.rows > (most := most_rows(task.width)):
            message = f"The components of {task.width:,} features take too long past {most:,} training rows"
            raise TooManyRowsError(f"{message}, and there are {task.rows:,}.", most)

    def settled(self, task: Samples) -> Self:
        return self.edit(k=self.k or codes.usual_k(task))

    def view(self, state: State, task: Samples) -> Projection:
        return Projection(as_algorithm(self, task), state, task)

    def outcome(self, state: State, task: Samples) -> Outcome:
        share = percent(round(float(Components(**state).shares[: self.k].sum()), 12))
        return Outcome("converged", f"Keeping {counted(given(self.k), 'component')} explains {share} of the variance.")

    def companions(self, task: Samples) -> tuple[str, ...]:
        if task.space.image_shape:
            return "reconstruction", "components", "variance", "embedding"
        return "embedding", "variance", "components", "step", "why"
