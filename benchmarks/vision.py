"""Convolutional networks, pretrained features, t-SNE and drawn digits.

PyTorch is a peer if it is installed. PHOTOS names a folder of class folders, for the pretrained features.
"""

import os
from functools import partial
from importlib.util import find_spec

import numpy as np
from scipy import ndimage
from sklearn.manifold import TSNE

import mlexplorer
from benchmarks.common import SEEDS, from_the_command_line, report, side_by_side
from mlexplorer.data.split import Part
from mlexplorer.engine.checkpoints import size_of
from mlexplorer.engine.studies.shifts import shifted_accuracy
from mlexplorer.scenes.pictures.drawing import Hand

STEPS, DRAWINGS = 300, 500


def reaches(work: str, accuracy: float, limit: float, data: str, *options: str) -> None:
    runs, longest = from_the_command_line(data, *options)
    found = [each["metrics"]["validation"]["accuracy"] for each in runs]
    measured = f"{min(found):.1%} to {max(found):.1%}, in at most {longest:.1f} s"
    report(work, measured, f"{accuracy:.0%}, {limit} s", min(found) >= accuracy and longest <= limit)


def shifted() -> None:
    for name, settings in (
        ("a global head", {"filters": (8, 16, 32), "head": "global"}),
        ("augmentation", {"augment": "shift"}),
    ):
        runs = (mlexplorer.train("mnist", model="convnet", seed=seed, **settings).run for seed in SEEDS)
        found = [shifted_accuracy(run.snapshot(), 3) for run in runs]
        report(
            f"`mnist` shifted by 3 pixels, with {name}",
            f"{min(found):.1%} to {max(found):.1%}",
            "90%",
            min(found) >= 0.9,
        )


def against_pytorch() -> None:
    import torch
    from torch import nn

    torch.set_num_threads(1)
    run = mlexplorer.start("mnist", model="convnet").run
    learner, task = run.stage.learner, run.stage.problem.task
    x, y = torch.tensor(task.x, dtype=torch.float32).reshape(-1, 1, 28, 28), torch.tensor(task.y)

    def theirs(memory_format: torch.memory_format) -> None:
        layers = [(nn.Conv2d(a, b, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2)) for a, b in ((1, 8), (8, 16))]
        network = nn.Sequential(*layers[0], *layers[1], nn.Flatten(), nn.Linear(784, 10)).to(
            memory_format=memory_format
        )
        optimizer = torch.optim.Adam(network.parameters(), 0.005)
        for rows in torch.randint(len(y), (STEPS, 32)):
            optimizer.zero_grad()
            nn.functional.cross_entropy(network(x[rows]), y[rows]).backward()
            optimizer.step()

    formats = torch.contiguous_format, torch.channels_last
    ours, *peers = side_by_side(lambda: learner.advance(run.state, task, STEPS), *(partial(theirs, f) for f in formats))
    measured = (
        f"{min(peers) / ours:.1f} times ({1000 * ours / STEPS:.1f} against {1000 * min(peers) / STEPS:.1f} ms a step)"
    )
    report("Convnet 8, 16 against PyTorch in its faster layout", measured, "1 time", ours <= min(peers))


def tsne() -> None:
    x, found = mlexplorer.start("digits", model="tsne").run.stage.problem.task.x, []
    ours, theirs = side_by_side(
        lambda: found.append(mlexplorer.train("digits", model="tsne").report()), lambda: TSNE().fit(x), rounds=2
    )
    trust = found[0]["metrics"]["train"]["trustworthiness"]
    measured = f"{ours / theirs:.1f} times its time ({ours:.1f} against {theirs:.1f} s); trustworthiness {trust:.3f}"
    report("t-SNE of the digits", measured, "at most 1 time", ours <= theirs)


def history() -> None:
    run = mlexplorer.start("mnist", model="convnet", epochs=200).finish().run
    kept = sum(map(size_of, run.past().states.values())) / 2**20
    report(f"History of a convnet after {run.step:,} steps", f"{kept:.0f} MB", "256 MB", kept <= 256)


def as_a_mouse_would(picture: np.ndarray, rng: np.random.Generator) -> list[list[tuple[float, float]]]:
    """A digit's middle line as short strokes, at some size and place on the sheet. Zhang and Suen's thinning."""
    ink = np.pad(ndimage.zoom(picture[..., 0], 2, order=1) > 110, 1)
    around = (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)
    for turn in range(20):
        p = np.array([np.roll(ink, (-down, -across), (0, 1)) for down, across in around])
        is_on_the_rim = (p.sum(axis=0) >= 2) & (p.sum(axis=0) <= 6) & ((~p & np.roll(p, -1, 0)).sum(axis=0) == 1)
        north, east, south, west = np.roll(p[::2], 2 * (turn % 2), 0)
        ink &= ~(is_on_the_rim & ~(east & south & (north | west)))
    size = rng.uniform(0.4, 1)
    corner = rng.uniform(0, 1 - size, 2)
    spots = [np.array(spot) for spot in np.argwhere(ink)]
    pairs = [(spot, spot + way) for spot in spots for way in around[:4] if ink[tuple(spot + way)]]
    return [[tuple(corner + size * end[::-1] / len(ink)) for end in pair] for pair in pairs]


def drawings() -> None:
    """Of people's own digits, which neither model was trained on."""
    rng, mnist = np.random.default_rng(0), mlexplorer.train("mnist", model="convnet").run.snapshot()
    rows = rng.choice(mnist.table.rows(Part.VALIDATION), DRAWINGS, replace=False)
    drawn = [as_a_mouse_would(picture, rng) for picture in mnist.dataset.column("image").values[rows]]
    others = (mlexplorer.train(data, model="logistic").run.snapshot() for data in ("mnist", "digits"))
    shares = []
    for snapshot in mnist, *others:
        hand = Hand.of(snapshot.table, "image")
        x = snapshot.table.features.at({"image": np.array([hand.redrawn(strokes) for strokes in drawn])})
        shares.append(np.mean(snapshot.model.predict(x) == mnist.table.target.values[rows]))
    measured = "{:.0%} by the convnet and {:.0%} by logistic regression, on `mnist`; {:.0%} by that on `digits`"
    report(
        "Digits drawn along the middle of real ones' strokes", measured.format(*shares), "over 74%", shares[0] > 0.74
    )


if __name__ == "__main__":
    reaches("`convnet` on `mnist`, with defaults", 0.95, 10, "mnist", "--model", "convnet")
    reaches("`convnet` on `tiles`, with defaults", 0.9, 10, "tiles", "--model", "convnet")
    shifted()
    if photos := os.environ.get("PHOTOS"):
        reaches(
            "Pretrained features, 500 photos", 0.5, 20, photos, "--model", "logistic", "--image-features", "pretrained"
        )
    if find_spec("torch"):
        against_pytorch()
    tsne()
    history()
    drawings()
