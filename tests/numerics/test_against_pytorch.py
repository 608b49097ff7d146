"""Values and gradients, against those that scripts/make_pytorch_fixtures.py has stored."""

from pathlib import Path

import numpy as np
import pytest

from mlexplorer.core.task import FeatureSpace
from mlexplorer.data.features import pretrained_weights
from mlexplorer.learn import convolve, grad, log_softmax, max_pool
from mlexplorer.learners.supervised.convnet.algorithm import ConvolutionalNetwork
from mlexplorer.learners.supervised.mlp.algorithm import NeuralNetwork
from mlexplorer.learners.unsupervised.diffusion.algorithm import Diffusion

STORED = np.load(Path(__file__).parent / "fixtures" / "pytorch.npz")
SPACE = FeatureSpace((), np.zeros(0), np.zeros(0), (9, 10, 3))


def network_for(case):
    if case == "mlp":
        return NeuralNetwork(hidden=(3,), batch_norm=True)
    pooling, head, norm = case.split("-")
    return ConvolutionalNetwork(filters=(4, 5), pooling=pooling, head=head, batch_norm=norm == "True", space=SPACE)


@pytest.mark.parametrize(
    "case", [name.split()[0] for name in STORED if name.endswith(" parameter w1") and "diffusion" not in name]
)
def test_scores_and_gradients(case):
    network, x, y = network_for(case), STORED["x"], STORED["y"]
    p = {name.split()[-1]: STORED[name] for name in STORED if name.startswith(f"{case} parameter")}
    made = network.parameters(x.shape[1], 4, np.random.default_rng(0))
    assert {name: each.shape for name, each in made.items()} == {name: each.shape for name, each in p.items()}
    np.testing.assert_allclose(network.forward(p, x), STORED[f"{case} scores"], atol=1e-10)
    gradient = grad(lambda p: -log_softmax(network.forward(p, x))[np.arange(len(y)), y].mean())(p)
    for name, found in gradient.items():
        np.testing.assert_allclose(found, STORED[f"{case} gradient {name}"], atol=1e-10, err_msg=name)


def test_resnet(resnet_weights):
    network = pretrained_weights.resnet()
    x = network.inputs(STORED["photo"])
    np.testing.assert_allclose(network.features(x), STORED["resnet features"], atol=1e-3)
    found, wanted = grad(lambda p: network.features(p["x"]).sum())({"x": x})["x"], STORED["resnet gradient"]
    assert np.linalg.norm(found - wanted) < 0.01 * np.linalg.norm(wanted)


def test_a_tie_in_pooling_passes_the_gradient_once():
    gradient = grad(lambda p: max_pool(p["h"]).sum())({"h": np.ones((1, 4, 4, 1))})["h"]
    assert gradient.sum() == 4


def test_filters_of_the_wrong_shape_are_named():
    with pytest.raises(ValueError, match=r"not \(1, 4, 4, 2\) and \(3, 3, 1, 5\)"):
        convolve(np.ones((1, 4, 4, 2)), np.ones((3, 3, 1, 5)))


def test_diffusion():
    p = {name.split()[-1]: STORED[name] for name in STORED if name.startswith("diffusion parameter")}
    waves, batch = {"frequencies": p.pop("frequencies")}, np.split(STORED["diffusion batch"], [2, 4], axis=1)

    def error(weights):
        return Diffusion(hidden=(5,)).error(weights | waves, *batch)

    assert error(p) == pytest.approx(STORED["diffusion error"], rel=1e-6)
    for name, gradient in grad(error)(p).items():
        np.testing.assert_allclose(gradient, STORED[f"diffusion gradient {name}"], atol=1e-5)
