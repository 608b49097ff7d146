"""A learner's computation as autodiff nodes."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from mlexplorer.core.arrays import Array, Matrix
from mlexplorer.core.task import Samples
from mlexplorer.numerics.autodiff import AFFINE, Node, Tape
from mlexplorer.numerics.losses import Loss
from mlexplorer.numerics.parameters import ParameterLayout

_BLOCK_VALUES = 12_000


class Differentiable(Protocol):
    def layout(self, task: Samples) -> ParameterLayout: ...

    def forward(self, p: dict[str, Any], x: Any) -> Any: ...

    def criterion(self, task: Samples) -> Loss: ...


class Graph:
    """Traced once, for any number of rows. Its parameter leaves are views of `parameters`."""

    def __init__(self, learner: Differentiable, task: Samples, parameters: Array) -> None:
        self._learner, self._dtype = learner, parameters.dtype
        self._layout, self._criterion = learner.layout(task), learner.criterion(task)
        self.x, self.targets = Node("x"), Node("y")
        self.leaves = {name: Node(name, values) for name, values in self._layout.named(parameters).items()}
        self.output: Node = self._trace()

    def _trace(self) -> Node:
        output: Node = self._learner.forward(dict(self.leaves), self.x)
        return output

    @cached_property
    def tape(self) -> Tape:
        return Tape(self._criterion.mean(self.output, self.targets), list(self.leaves.values()))

    @cached_property
    def _forward(self) -> Tape:
        return Tape(self.output)

    @property
    def hidden(self) -> list[Node]:
        """In a stack of layers, what each but the first is given."""
        return [node.inputs[0][0] for node in self._forward.nodes if node.name == AFFINE][1:]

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
        """The scores. It leaves each node's value in it."""
        self.x.value = x
        scores: Array = self._forward.forward()
        return scores

    def predict(self, x: Matrix) -> Array:
        """In blocks of rows small enough for the layers' outputs to stay in the processor's cache."""
        # Large weights are read once for each block, so they need longer ones.
        rows = max(_BLOCK_VALUES // self._layout.widest, min(self._layout.size // 100, 1_024), 64)
        parts = (x[start : start + rows] for start in range(0, max(x.shape[0], 1), rows))
        blocks = [self.run(part if part.dtype == self._dtype else part.astype(self._dtype)) for part in parts]
        return blocks[0] if len(blocks) == 1 else np.concatenate(blocks)
