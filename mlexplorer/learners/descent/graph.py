"""A learner's computation as autodiff nodes."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from mlexplorer.core.arrays import Array, Matrix, thinned
from mlexplorer.core.task import Samples
from mlexplorer.numerics.autodiff import AFFINE, PRODUCT, Node, Tape
from mlexplorer.numerics.autodiff.convolution import CONVOLVE
from mlexplorer.numerics.autodiff.modes import DROPOUT, Mode, Moments, Scoring
from mlexplorer.numerics.losses import Loss
from mlexplorer.numerics.parameters import ParameterLayout

_POPULATION_VALUES, _POPULATION_ROWS, _POPULATIONS_KEPT = 400_000, (64, 1_000), 8


class Differentiable(Protocol):
    def layout(self, task: Samples) -> ParameterLayout: ...

    def graph(self, task: Samples, parameters: Array) -> "Graph": ...

    def graph_key(self) -> tuple[object, ...]: ...

    def rows_per_block(self, task: Samples) -> int: ...

    def forward(self, p: dict[str, Any], x: Any, task: Samples) -> Any: ...

    def criterion(self, task: Samples) -> Loss: ...


class Graph:
    """Traced once, for any number of rows. Its parameter leaves are views of `parameters`."""

    def __init__(self, learner: Differentiable, task: Samples, parameters: Array) -> None:
        self._learner, self._task, self._parameters = learner, task, parameters
        self._layout, self._criterion = learner.layout(task), learner.criterion(task)
        self.x, self.targets = Node("x"), Node("y")
        self.leaves = {name: Node(name, values) for name, values in self._layout.named(parameters).items()}
        self.output: Node = self._trace()

    def _trace(self) -> Node:
        output: Node = self._learner.forward(dict(self.leaves), self.x, self._task)
        return output

    @cached_property
    def tape(self) -> Tape:
        return Tape(self._criterion.mean(self.output, self.targets), list(self.leaves.values()))

    @cached_property
    def _forward(self) -> Tape:
        return Tape(self.output)

    def named(self, *names: str) -> list[Node]:
        """The operations of these kinds, in their order."""
        return [node for node in self._forward.nodes if node.name in names]

    def users_of(self, source: Node) -> list[Node]:
        return [node for node in self._forward.nodes if any(each is source for each, _ in node.inputs)]

    @property
    def sums(self) -> list[Node]:
        """In a stack of layers, the weighted sums of each."""
        return self.named(AFFINE, PRODUCT, CONVOLVE)

    @property
    def hidden(self) -> list[Node]:
        """What each layer but the last puts out, before any dropout."""
        given = [node.inputs[0][0] for node in self.sums[1:]]
        return [node.inputs[0][0] if node.name == DROPOUT else node for node in given]

    def gradient(self, x: Matrix, targets: Array) -> Array:
        """Of the mean loss on these rows, as one flat vector."""
        self.x.value, self.targets.value = x, targets
        return np.concatenate(self.tape.gradients(), axis=None)

    def writing_to(self, flat: Array) -> Callable[[Array, Array], Array]:
        """`gradient` for dense rows, with the result put straight into `flat`."""
        rooms = self._layout.named(flat).values()
        uses = Counter(source for node in self.tape.nodes for source, _ in node.inputs)
        for leaf, room in zip(self.leaves.values(), rooms, strict=True):
            leaf.room = room if uses[leaf] == 1 else None  # a second use would overwrite the first one's share

        def write(x: Array, targets: Array) -> Array:
            self.x.value, self.targets.value = x, targets
            for room, gradient in zip(rooms, self.tape.gradients(), strict=True):
                if gradient is not room:
                    np.positive(gradient, out=room)  # a copy, and one that can be replayed
            return flat

        return write

    def run(self, x: Matrix) -> Array:
        """The scores, with no dropout. It leaves each node's value in it."""
        with Scoring(self.population):
            return self._scores(x)

    def _scores(self, x: Matrix) -> Array:
        self.x.value = x
        scores: Array = self._forward.forward()
        return scores

    def predict(self, x: Matrix) -> Array:
        rows = self._learner.rows_per_block(self._task)
        parts = (x[start : start + rows] for start in range(0, max(x.shape[0], 1), rows))
        blocks = [self.run(self._in_precision(part)) for part in parts]
        return blocks[0] if len(blocks) == 1 else np.concatenate(blocks)

    def input_gradient(self, x: Array, amounts: Array) -> Array | None:
        """Of `amounts` · the scores, with respect to x."""
        self.run(x)
        tape = Tape(self.output, [self.x])
        return tape.of_parameters(tape.backward(amounts))[0]

    def population(self) -> list[Moments]:
        """For batch normalization in scoring: its moments on an even sample of the training rows, with these weights.

        A running average would lag behind the weights, and would be wrong after one was typed over.
        """
        task, kept = self._task, self._task.remember("populations", dict[object, list[Moments]])
        key = self._learner.graph_key(), hash(self._parameters.tobytes())
        if (moments := kept.get(key)) is None:
            rows = thinned(task.rows, int(np.clip(_POPULATION_VALUES // task.values_per_row, *_POPULATION_ROWS)))
            with Mode() as mode:
                self._learner.graph(task, self._parameters)._scores(self._in_precision(task.x[rows]))
            if len(kept) >= _POPULATIONS_KEPT:
                kept.clear()
            moments = kept[key] = mode.measured
        return moments

    def _in_precision(self, x: Matrix) -> Matrix:
        return x if x.dtype == self._parameters.dtype else x.astype(self._parameters.dtype)
