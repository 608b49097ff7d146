"""What the views of a convolutional network say is what the network does."""

import numpy as np
import pytest

from mlexplorer.core.progress import unwatched
from mlexplorer.data.features import pretrained_weights
from mlexplorer.data.sources import Builtin
from mlexplorer.scenes.data.projection import coloring, project
from mlexplorer.scenes.data.query import Query, first_query
from mlexplorer.scenes.pictures.convolution import as_inputs, network_of, through, window_sum
from mlexplorer.scenes.pictures.drawing import Hand
from mlexplorer.scenes.pictures.excitations import excitations
from mlexplorer.scenes.pictures.saliency import saliency
from tests.handwriting import DIGITS, written
from tests.helpers import run_of

KINDS = {
    "plain": ("convnet", {}),
    "normalized": ("convnet", {"batch_norm": True, "pooling": "mean", "filters": (3, 4, 5)}),
    "unpooled": ("convnet", {"pooling": "none"}),
    "learned": ("logistic", {"features": {"image_features": "learned"}}),
    "pretrained": ("logistic", {"features": {"image_features": "pretrained"}}),
}


def after(steps, data, model, **options):
    run = run_of(data, model, **options)
    run.advance(steps)
    return run.snapshot()


@pytest.fixture(params=KINDS)
def snapshot(request):
    if request.param == "pretrained":
        request.getfixturevalue("hub")
        pretrained_weights.download()
    (model, options), tiles = KINDS[request.param], Builtin(name="tiles").load()
    return after(10, tiles.take(np.arange(0, tiles.rows, 30)), model, **options)


@pytest.fixture(scope="module")
def mnist():
    return after(300, "mnist", "convnet")


def test_the_products_add_up_to_the_map(snapshot):
    query, results = first_query(snapshot.table), []
    for index in range(3):
        for spot in None, (0, 0), (1, 1), (0.3, 0.8):
            shown = window_sum(snapshot, query, index, spot)
            results.append(shown.result)
            gain, mean, deviation = (1, 0, 1) if shown.norm is None else shown.norm
            wanted = max(0, gain * (shown.products.sum() - mean) / deviation + shown.bias)
            assert shown.result == pytest.approx(wanted, abs=1e-4)
            assert shown.is_inside.all() == (spot not in ((0, 0), (1, 1)))
    assert max(results) > 0


def test_a_unit_depends_on_the_framed_pixels_and_no_others(snapshot):
    inside, rng = through(snapshot, first_query(snapshot.table), False).inside, np.random.default_rng(0)
    side = len(inside.inputs)
    for index, maps in enumerate(inside.maps[:3]):
        place = maps.values.shape[1] // 2, 1
        (left, top), (right, bottom) = (side * np.array(inside.corners(maps, place))).round().astype(int)
        noisy = rng.normal(0, 30, (40, *inside.inputs.shape)).astype(np.float32)

        def unit(*kept, noisy=noisy, index=index, place=place):
            inputs = noisy.copy()
            inputs[:, *kept] = inside.inputs[kept]
            return network_of(snapshot).maps(inputs)[index].values[:, *place]

        own = np.tile(maps.values[0, *place], (40, 1))
        np.testing.assert_allclose(unit(slice(top, bottom), slice(left, right)), own, atol=1e-3)
        assert not np.allclose(unit(slice(top + 1, bottom), slice(left, right)), own, atol=1e-3)


def test_a_patch_alone_gives_its_filter_that_strength(snapshot):
    found, network = excitations(snapshot, unwatched), network_of(snapshot)
    first = found.layers[0]
    pictures = snapshot.table.table.column("image").values[found.rows]
    maps = network.maps(as_inputs(snapshot.table, pictures))[0].values
    assert (first.strengths[:, 0] >= maps[:, 2:-2, 2:-2].max(axis=(0, 1, 2)) - 1e-4).all()
    if snapshot.table.choice.image_features == "pretrained":
        return
    filters, index = network.first_filters(), int(first.strengths[:, 0].argmax())
    gain, mean, deviation = (1, 0, 1) if filters.norm is None else filters.norm[:, index]
    total = (found.patch(first, index, 0) / 255 * filters.weights[..., index]).sum()
    strength = gain * (total - mean) / deviation + filters.bias[index]
    assert strength == pytest.approx(first.strengths[index, 0], abs=1e-3)


@pytest.mark.parametrize(
    ("model", "options"), [("convnet", {"precision": "double"}), ("mlp", {"batch_norm": True}), ("logistic", {})]
)
def test_the_gradient_map_is_the_slope_of_the_log_odds(model, options):
    snapshot = after(30, "digits", model, **options)
    query, space = first_query(snapshot.table), snapshot.table.features.space
    found, x = saliency(snapshot, query, True, 3, unwatched), query.features(snapshot.table)
    way = np.random.default_rng(0).normal(size=64) * (space.to_original(x[0]) > 1)  # a flat patch sits on a kink
    low, high = (snapshot.model.probabilities(x + step * way / space.scale)[0, 3] for step in (-1e-3, 1e-3))
    slope = (np.log(high / (1 - high)) - np.log(low / (1 - low))) / 2e-3
    assert found.values.ravel() @ way == pytest.approx(slope, rel=1e-3)


def test_every_network_has_a_gradient_map(snapshot):
    assert saliency(snapshot, first_query(snapshot.table), True, None, unwatched).values.std() > 0


def test_covering_finds_the_ink(mnist):
    found = saliency(mnist, Query(1503), False, None, unwatched)
    is_ink = found.picture[..., 0] > 128
    assert not found.picture[-7:, -7:].any()
    assert found.values[-1, -1] == pytest.approx(0, abs=1e-4)
    assert found.values[is_ink].mean() > 2 * found.values[~is_ink].mean() > 0


def test_the_classes_are_further_apart_in_a_hidden_layer(mnist):
    projection = project(mnist.table, True, None, unwatched)

    def share_between_classes(layer):
        shown = coloring(mnist, projection, Query(1503), "truth", layer, True).shown
        points, truth = shown.points[shown.is_validation], shown.truth[shown.is_validation]
        return np.array([points[truth == k].mean(axis=0) for k in truth]).var(axis=0).sum() / points.var(axis=0).sum()

    assert share_between_classes(2) > share_between_classes(0) + 0.05


def test_a_drawing_is_sized_and_centered_as_mnists_are_and_is_recognized(mnist):
    hand, rng = Hand.of(mnist.table, "image"), np.random.default_rng(1)
    pictures = np.array([hand.redrawn(written(digit, rng)) for digit in DIGITS for _ in range(5)])
    for ink in pictures[..., 0]:
        assert 18 <= np.count_nonzero(ink.max(axis=1) > 64) <= 22
        assert [np.average(np.arange(28), weights=ink.sum(axis)) for axis in (0, 1)] == pytest.approx([14, 14], abs=0.6)
    assert np.mean(mnist.model.predict(mnist.table.features.at({"image": pictures})) == np.arange(50) // 5) >= 0.85
