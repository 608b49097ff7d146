"""Language models with their defaults, from Python's start to the report; and the transformer beside PyTorch."""

import importlib.util
import tempfile
from pathlib import Path

import mlexplorer
from benchmarks.common import from_the_command_line, report, side_by_side
from mlexplorer.core.resources import RESOURCES

STEPS = 100


def with_defaults(title: str, data: str, model: str, target: float | None = None, seconds: int = 20) -> None:
    """With no target, it has to beat the baseline."""
    runs, longest = from_the_command_line(data, "--model", model)
    losses = [each["metrics"]["validation"]["loss"] for each in runs]
    baselines = [each["baseline"]["validation"]["loss"] for each in runs]
    measured = (
        f"loss {min(losses):.3f} to {max(losses):.3f} (baseline {min(baselines):.2f}), in at most {longest:.1f} s"
    )
    if target:
        report(
            f"`{model}` on {title}",
            measured,
            f"{target:.2f}, {seconds} s",
            max(losses) <= target and longest <= seconds,
        )
    else:
        report(f"`{model}` on {title}", measured, "below the baseline", all(map(float.__lt__, losses, baselines)))


def reversing() -> None:
    runs, longest = from_the_command_line("reverse", "--model", "transformer")
    worst = min(each["metrics"]["validation"]["accuracy"] for each in runs)
    report(
        "`transformer` on `reverse`", f"at least {worst:.1%} right, in at most {longest:.1f} s", "99%", worst >= 0.99
    )


def own_texts() -> None:
    """The long one is the novel, and then again and again with its letters moved along the alphabet: simulated."""
    names, novel = ((RESOURCES / "datasets" / f"{name}.txt").read_text("utf-8") for name in ("names", "novel"))
    shifts = [{97 + letter: 97 + (letter + shift) % 26 for letter in range(26)} for shift in range(8)]
    texts = {
        "200 names": "\n".join(names.split()[::149][:200]),
        "5 MB of text": "".join(map(novel.translate, shifts))[:5_000_000],
    }
    with tempfile.TemporaryDirectory() as folder:
        for title, text in texts.items():
            (path := Path(folder, "text.txt")).write_text(text, "utf-8")
            for model in "ngram", "rnn", "transformer":
                with_defaults(title, str(path), model)


def against_pytorch() -> None:
    """The same weights, batches and optimizer."""
    import torch

    from mlexplorer.learners.language.batches import batch_at
    from scripts.make_pytorch_fixtures import transformer

    torch.set_num_threads(1)
    run = mlexplorer.start("names", model="transformer").advance(STEPS + 1).run
    learner, task, algorithm = run.stage.learner, run.stage.problem.task, run.snapshot().model.algorithm
    batches = [[*map(torch.tensor, batch_at(task, algorithm, 0, run.step + step))] for step in range(STEPS)]
    weights = {name: value for name, value in run.state.values.items() if name not in ("memory", "step")}

    def theirs() -> None:
        p = {name: torch.tensor(value, requires_grad=True) for name, value in weights.items()}
        optimizer = torch.optim.Adam(p.values(), 0.01)
        for x, y in batches:
            optimizer.zero_grad()
            torch.nn.functional.cross_entropy(transformer(p, x).flatten(0, 1), y.flatten(), ignore_index=-1).backward()
            optimizer.step()

    ours, peer = side_by_side(lambda: learner.advance(run.state, task, STEPS), theirs)
    measured = f"{peer / ours:.2f} times ({1000 * ours / STEPS:.1f} against {1000 * peer / STEPS:.1f} ms a step)"
    report("Transformer of width 32 against PyTorch", measured, "1.3 times", peer >= 1.3 * ours)


if __name__ == "__main__":
    with_defaults("`names`", "names", "transformer", 2.10)
    with_defaults("`names`", "names", "rnn", 2.10)
    reversing()
    own_texts()
    if importlib.util.find_spec("torch"):
        against_pytorch()
