"""A learner's computation as autodiff nodes."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

import numpy as np

from mlexplorer.core.arrays import Array, Matrix
from mlexplorer.core.task import Samples
from mlexplorer.numerics.autodiff import Node, Tape

if TYPE_CHECKING:
    from mlexplorer.learners.descent.learner import DescentLearner

_BLOCK_VALUES = 12_000


class Graph:
    """Its parameter leaves are views of `parameters`."""

    def __init__(self, learner: "DescentLearner", task: Samples, parameters: Array) -> None:
        self._layout, self._criterion = learner.layout(task), learner.criterion(task)
        self.x, self.targets = Node("x"), Node("y")
        self.layers = [(Node("w", w), Node("b", b)) for w, b in self._layout.unpack(parameters)]
        self.hidden, self.output = learner.forward(self.x, self.layers)

    @cached_property
    def tape(self) -> Tape:
        return Tape(self._criterion.mean(self.output, self.targets), list(chain(*self.layers)))

    def gradient(self, x: Matrix, targets: Array) -> Array:
        """Of the mean loss on these rows, as one flat vector."""
        self.x.value, self.targets.value = x, targets
        return np.concatenate(self.tape.gradients(), axis=None)

    def writing_to(self, flat: Array) -> Callable[[Array, Array], Array]:
        """`gradient` for dense rows, with the result put straight into `flat`."""
        rooms = [room for layer in self._layout.unpack(flat) for room in layer]
        uses = Counter(source for node in self.tape.nodes for source, _ in node.inputs)
        for leaf, room in zip(chain(*self.layers), rooms, strict=True):
            leaf.room = room if uses[leaf] == 1 else None  # a second use would overwrite the first one's share

        def write(x: Array, targets: Array) -> Array:
            self.x.value, self.targets.value = x, targets
            for room, gradient in zip(rooms, self.tape.gradients(), strict=True):
                if gradient is not room:
                    np.positive(gradient, out=room)  # a copy, and one that can be replayed
            return flat

        return write

    def run(self, x: Matrix) -> None:
        """Leaves each node's value in it."""
        self.x.value = x
        Tape(self.output).forward()

    def predict(self, x: Matrix) -> Array:
        """In blocks of rows small enough for the layers' outputs to stay in the processor's cache."""
        tape = Tape(self.output)
        blocks: list[Array] = []
        # Large weights are read once for each block, so they need longer ones.
        rows = max(_BLOCK_VALUES // max(self._layout.widths[1:]), min(self._layout.size // 100, 1_024), 64)
        for start in range(0, max(x.shape[0], 1), rows):
            self.x.value = x[start : start + rows]
            blocks.append(tape.forward())
        return blocks[0] if len(blocks) == 1 else np.concatenate(blocks)
