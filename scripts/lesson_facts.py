"""Prints the facts of a bundled lesson's step, for writing its claims.

python scripts/lesson_facts.py 03-learning-rate 2
python scripts/lesson_facts.py 03-learning-rate 2 'at = "end"' 'set.learning_rate = 0.3'
"""

import sys
import tomllib

from mlexplorer.workspace.lessons.facts import Facts
from mlexplorer.workspace.lessons.handwritten import bundled
from mlexplorer.workspace.lessons.lesson import Variant
from mlexplorer.workspace.lessons.patches import controls_of
from mlexplorer.workspace.lessons.playing import variant_run


def main(name: str, number: str, *lines: str) -> None:
    step, variant = bundled(name).steps[int(number) - 1], Variant.model_validate(tomllib.loads("\n".join(lines)))
    snapshot = variant_run(step, variant).snapshot()
    for fact, value in Facts(snapshot, variant.point).listed().items():
        print(f"{fact} = {value!r:.200}")
    print(f"\nControls: {', '.join(controls_of(snapshot.experiment))}")


if __name__ == "__main__":
    main(*sys.argv[1:])
