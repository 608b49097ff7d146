"""Stores what PyTorch computes for a few small networks and for ResNet-18, so that the tests need no PyTorch.

    python scripts/make_pytorch_fixtures.py PATH/TO/model.safetensors

It needs NumPy, PyTorch and safetensors, and nothing of mlexplorer. The inputs are simulated.
"""

import sys
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from torch.nn import functional as F

FILE = Path(__file__).resolve().parent.parent / "tests" / "numerics" / "fixtures" / "pytorch.npz"
SHAPE, ROWS, CLASSES = (9, 10, 3), 6, 4
POOLS = {"max": F.max_pool2d, "mean": F.avg_pool2d, "none": lambda h, size: h}


def normalized(z: torch.Tensor) -> torch.Tensor:
    return F.batch_norm(z, None, None, training=True)


def convnet(p: dict[str, torch.Tensor], x: torch.Tensor, pooling: str, head: str, norm: bool) -> torch.Tensor:
    h = x.reshape(-1, *SHAPE).permute(0, 3, 1, 2)
    for n in 1, 2:
        z = F.conv2d(h, p[f"w{n}"].permute(3, 2, 0, 1), padding=1)
        z = normalized(z) * p[f"g{n}"][:, None, None] if norm else z
        h = POOLS[pooling](F.relu(z + p[f"b{n}"][:, None, None]), 2)
    h = h.amax((2, 3)) if head == "global" else h.permute(0, 2, 3, 1).flatten(1)
    return h @ p["w"] + p["b"]


def mlp(p: dict[str, torch.Tensor], x: torch.Tensor) -> torch.Tensor:
    return torch.tanh(normalized(x @ p["w1"]) * p["g1"] + p["b1"]) @ p["w2"] + p["b2"]


def diffusion(p: dict[str, torch.Tensor], x: torch.Tensor, noise: torch.Tensor, t: torch.Tensor) -> torch.Tensor:
    c, s = torch.cos(t * torch.pi / 2), torch.sin(t * torch.pi / 2)
    h = torch.cat([c * x + s * noise, t], 1)
    h = torch.cat([h, torch.sin(h @ p["frequencies"]), torch.cos(h @ p["frequencies"])], 1)
    v = F.relu(h @ p["w0"] + p["b0"]) @ p["w1"] + p["b1"]
    return F.mse_loss(v, s * x - c * noise, reduction="sum") / len(x)


def rnn(p: dict[str, torch.Tensor], x: torch.Tensor) -> torch.Tensor:
    units = len(p["b"])
    weights = {
        "weight_ih_l0": torch.eye(units),
        "weight_hh_l0": p["W"].T,
        "bias_ih_l0": p["b"],
        "bias_hh_l0": 0 * p["b"],
    }
    weights = {name: value.to(p["b"].dtype) for name, value in weights.items()}
    layer = torch.nn.RNN(units, units, batch_first=True)
    return torch.func.functional_call(layer, weights, F.embedding(x, p["embeddings"]))[0] @ p["out"]


def transformer(p: dict[str, torch.Tensor], x: torch.Tensor, layers: int = 2, heads: int = 4) -> torch.Tensor:
    def norm(h: torch.Tensor) -> torch.Tensor:
        return F.layer_norm(h, h.shape[-1:])

    h = F.embedding(x, p["embeddings"]) + p["positions"][: x.shape[1]]
    for n in range(layers):
        normed = norm(h)
        q, k, v = (
            (normed @ p[f"{name}{n}"]).unflatten(2, (heads, -1)).transpose(1, 2) for name in ("query", "key", "value")
        )
        h = h + F.scaled_dot_product_attention(q, k, v, is_causal=True).transpose(1, 2).flatten(2) @ p[f"mix{n}"]
        h = h + F.relu(norm(h) @ p[f"up{n}"]) @ p[f"down{n}"]
    return norm(h) @ p["out"]


def language_models(rng: np.random.Generator) -> dict[str, object]:
    x, y = rng.integers(7, size=(2, 3, 5))
    y[0, 3:] = -1
    found: dict[str, object] = {"text x": x, "text y": y}
    blocks = dict.fromkeys(("query", "key", "value", "mix"), (8, 8)) | {"up": (8, 32), "down": (32, 8)}
    for forward, shapes in (
        (rnn, {"W": (8, 8), "b": (8,)}),
        (
            transformer,
            {"positions": (6, 8)} | {f"{name}{n}": shape for n in range(2) for name, shape in blocks.items()},
        ),
    ):
        shapes, case = shapes | {"embeddings": (7, 8), "out": (8, 7)}, forward.__name__
        p = {name: torch.tensor(rng.normal(0, 0.5, shape), requires_grad=True) for name, shape in shapes.items()}
        scores = forward(p, torch.tensor(x))
        (loss := F.cross_entropy(scores.flatten(0, 1), torch.tensor(y).flatten(), ignore_index=-1)).backward()
        found |= {f"{case} scores": scores.detach(), f"{case} loss": loss.detach()}
        for name, value in p.items():
            found[f"{case} parameter {name}"], found[f"{case} gradient {name}"] = value.detach(), value.grad
    return found


def resnet(w: dict[str, torch.Tensor], x: torch.Tensor) -> torch.Tensor:
    def layer(h: torch.Tensor, conv: str, norm: str, stride: int = 1) -> torch.Tensor:
        z = F.conv2d(h, w[f"{conv}.weight"], stride=stride, padding=w[f"{conv}.weight"].shape[-1] // 2)
        return F.batch_norm(z, *(w[f"{norm}.{key}"] for key in ("running_mean", "running_var", "weight", "bias")))

    h = F.max_pool2d(F.relu(layer(x.permute(0, 3, 1, 2), "conv1", "bn1", 2)), 3, 2, 1)
    for block in (f"layer{stage}.{index}" for stage in range(1, 5) for index in range(2)):
        stride = 2 if f"{block}.downsample.0.weight" in w else 1
        z = layer(F.relu(layer(h, f"{block}.conv1", f"{block}.bn1", stride)), f"{block}.conv2", f"{block}.bn2")
        h = F.relu(z + (h if stride == 1 else layer(h, f"{block}.downsample.0", f"{block}.downsample.1", 2)))
    return h.mean((2, 3))


def main() -> None:
    rng, found = np.random.default_rng(0), {}
    found["x"], found["y"] = rng.random((ROWS, np.prod(SHAPE))), np.arange(ROWS) % CLASSES

    def record(case: str, shapes: dict[str, tuple[int, ...]], forward, *settings: object) -> None:
        p = {name: torch.tensor(rng.normal(0, 0.5, shape), requires_grad=True) for name, shape in shapes.items()}
        scores = forward(p, torch.tensor(found["x"]), *settings)
        F.cross_entropy(scores, torch.tensor(found["y"])).backward()
        found[f"{case} scores"] = scores.detach().numpy()
        for name, value in p.items():
            found[f"{case} parameter {name}"], found[f"{case} gradient {name}"] = value.detach(), value.grad

    for pooling, head, norm in (
        ("max", "dense", False),
        ("mean", "dense", True),
        ("max", "global", True),
        ("none", "global", False),
    ):
        shapes = {"w1": (3, 3, 3, 4), "b1": (4,), "w2": (3, 3, 4, 5), "b2": (5,)} | (
            {"g1": (4,), "g2": (5,)} if norm else {}
        )
        shapes |= {"w": (5 if head == "global" else 20, CLASSES), "b": (CLASSES,)}
        record(f"{pooling}-{head}-{norm}", shapes, convnet, pooling, head, norm)
    record("mlp", {"w1": (np.prod(SHAPE), 3), "b1": (3,), "g1": (3,), "w2": (3, CLASSES), "b2": (CLASSES,)}, mlp)

    found["photo"] = rng.integers(256, size=(1, 45, 64, 3), dtype=np.uint8)
    scaled = (found["photo"] / 255 - (0.485, 0.456, 0.406)) / (0.229, 0.224, 0.225)
    x = torch.tensor(scaled, dtype=torch.float32, requires_grad=True)
    (features := resnet(load_file(sys.argv[1]), x)).sum().backward()
    found["resnet features"], found["resnet gradient"] = features.detach(), x.grad

    shapes = {"frequencies": (3, 4), "w0": (11, 5), "b0": (5,), "w1": (5, 2), "b1": (2,)}
    p = {name: torch.tensor(rng.normal(0, 0.5, shape), requires_grad=True) for name, shape in shapes.items()}
    batch = found["diffusion batch"] = np.hstack([rng.normal(size=(ROWS, 4)), rng.random((ROWS, 1))])
    (error := diffusion(p, *torch.tensor(batch).split(2, 1))).backward()
    found["diffusion error"] = error.detach()
    for name, value in p.items():
        found[f"diffusion parameter {name}"], found[f"diffusion gradient {name}"] = value.detach(), value.grad
    found |= language_models(rng)
    FILE.parent.mkdir(exist_ok=True)
    np.savez_compressed(FILE, **{name: np.asarray(value) for name, value in found.items()})


if __name__ == "__main__":
    main()
