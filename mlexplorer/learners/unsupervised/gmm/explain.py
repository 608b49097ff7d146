"""One state of a Gaussian mixture, seen as a model. Likelihoods are per unit of the features as the model sees them."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from mlexplorer.core.arrays import Array, Indices, Mask, Matrix, thinned
from mlexplorer.core.capabilities.clustering import AGREEMENT, AssignsRows, ChoosesK, HasCenters, InPhases, Trial
from mlexplorer.core.capabilities.generative import Generative
from mlexplorer.core.exhibits import Levels, Lines, Overlay
from mlexplorer.core.model import Clusterer, Explains, ShowsStep
from mlexplorer.core.randomness import generator
from mlexplorer.core.scores import Measure, Scores
from mlexplorer.core.task import Samples
from mlexplorer.core.verdicts import scaling_remark
from mlexplorer.core.wording import listed, number
from mlexplorer.core.worksheet import Formula, Table, Worksheet
from mlexplorer.learners.algorithms import Fit
from mlexplorer.learners.unsupervised import clusters
from mlexplorer.learners.unsupervised.gmm.algorithm import GaussianMixture
from mlexplorer.numerics.cluster_scores import silhouette
from mlexplorer.numerics.fast.mixtures import log_joint
from mlexplorer.numerics.gaussians import ellipse

LIKELIHOOD = Measure("log_likelihood", "Log-likelihood", "mean log-likelihood", higher_is_better=True)
BIC = Measure("bic", "BIC", "Bayesian information criterion")
_E = (
    Formula(r"r_{ij} = \pi_j N(x_i; \mu_j, \Sigma_j) / p(x_i)"),
    Formula(r"p(x) = \sum_j \pi_j N(x; \mu_j, \Sigma_j)"),
)
_M = (
    Formula(r"n_j = \sum_i r_{ij}"),
    Formula(r"\pi_j \leftarrow n_j / N"),
    Formula(r"\mu_j \leftarrow \frac{1}{n_j} \sum_i r_{ij} x_i"),
)
_COVARIANCE_LATEX = {
    "separate": r"\Sigma_j \leftarrow \frac{1}{n_j} \sum_i r_{ij} (x_i - \mu_j)(x_i - \mu_j)^T",
    "shared": r"\Sigma \leftarrow \frac{1}{N} \sum_j \sum_i r_{ij} (x_i - \mu_j)(x_i - \mu_j)^T",
    "diagonal": r"\sigma_{jf}^2 \leftarrow \frac{1}{n_j} \sum_i r_{ij} (x_{if} - \mu_{jf})^2",
    "spherical": r"\sigma_j^2 \leftarrow \frac{1}{n_j d} \sum_i r_{ij} \|x_i - \mu_j\|^2",
}
_WIDEST_DRAWN, _WIDEST_REPORTED = 20, 50
_ROWS_FOR_LEVELS = 2_000
_OUTSIDE_LEVELS = 0.05, 0.35, 0.7


@dataclass(frozen=True, eq=False)
class MixtureModel(Fit, Clusterer, AssignsRows, ChoosesK, HasCenters, InPhases, Generative, ShowsStep, Explains):
    algorithm: GaussianMixture
    fitted_with: Callable[[int], "MixtureModel"]
    """The end of a run with another k."""

    @property
    def likelihood(self) -> float:
        return -self.ask(self.algorithm.loss, self.task.x)

    @property
    def groups(self) -> int:
        return self.algorithm.k

    def probabilities(self, x: Matrix) -> Array:
        return self.ask(self.algorithm.responsibilities, x)[0].T

    def log_density(self, x: Matrix) -> Array:
        return self.ask(self.algorithm.responsibilities, x)[1]

    def memberships(self) -> Array:
        return np.asarray(self.state["r"].T) if "r" in self.state else np.zeros((self.task.rows, self.groups))

    def centers(self) -> Array:
        return np.asarray(self.state["centers"])

    def phase(self) -> str:
        if self.algorithm.done(self.state, self.task.x):
            return "E step shared out the points. The clouds are at rest"
        if self.state["next"] == "M":
            return "E step shared out the points. Next: M fits the clouds"
        done = "" if "r" not in self.state else "M step fitted the clouds. "
        return f"{done}Next: E shares out the points"

    def sample(self, count: int, seed: int) -> tuple[Matrix, Indices]:
        rng = generator(seed, "sample")
        sources = rng.choice(self.groups, count, p=self.state["weights"])
        rows = self.centers()[sources]
        for j, covariance in enumerate(self.state["covariances"]):
            rows[sources == j] += covariance.draw(int((sources == j).sum()), rng)
        return rows, sources

    def measures(self) -> tuple[Measure, ...]:
        return LIKELIHOOD, AGREEMENT

    def scores(self, samples: Samples) -> Scores:
        r, log_density = self.ask(self.algorithm.responsibilities, samples.x)
        return {LIKELIHOOD.key: float(log_density.mean())} | (
            clusters.agreement(r.argmax(axis=0), samples) if samples.classes else {}
        )

    def overlays(self, query: Array | None) -> tuple[Overlay, ...]:
        centers = clusters.center_overlays(self.state["trail"])
        if self.task.width > _WIDEST_DRAWN:
            return centers
        rings = [ellipse(*each) for each in zip(self.centers(), self._matrices(), strict=True)]
        return *self._density(), Lines("2 deviations", np.array(rings), np.arange(self.groups)), *centers

    def _density(self) -> tuple[Levels, ...]:
        """Over more than two features, a slice of it would miss most clouds."""
        if self.task.width > 2:
            return ()
        heights = self.log_density(self.task.x[thinned(self.task.rows, _ROWS_FOR_LEVELS)])
        return (Levels("density", self.log_density, tuple(np.quantile(heights, _OUTSIDE_LEVELS)), style="faint"),)

    def this_step(self) -> Worksheet:
        state, remarks = self.state, [*self.troubles(), *scaling_remark(self.task)]
        likelihood = Formula(r"\ell = \frac{1}{N} \sum_i \ln p(x_i)", f"= {number(self.likelihood)}")
        if state["next"] == "E":
            row = self.task.x[:1]
            said = (
                "E step: the components share each row out, by how well each explains it. "
                f"The table is for the first training row, x = {clusters.coordinates(row[0])}."
            )
            return *_E, likelihood, self._shares(row), " ".join([said, *remarks])
        after = replace(self, state=self.after())
        first = np.arange(min(self.task.width, 4))
        columns = {
            "rows n": state["r"].sum(axis=1).round(12),
            clusters.CENTER: self.centers(),
            "next π": after.state["weights"].round(12),
            "next μ": after.centers(),
        }
        variances = [covariance.block(first).diagonal() for covariance in after.state["covariances"]]
        return (
            *_M,
            Formula(_COVARIANCE_LATEX[self.algorithm.covariance]),
            Formula(likelihood.latex, f"{likelihood.result} → {number(after.likelihood)}"),
            clusters.cluster_table(columns, bold=4),
            clusters.cluster_table({"next variances": variances}, bold=1),
            " ".join([f"M step: each component is fitted to its shares of the N = {self.task.rows:,} rows.", *remarks]),
        )

    def why(self, query: Array, truth: float | None) -> Worksheet:
        said = f"The likeliest is cluster {self.predict(query)[0]}, and ln p(x) = {number(self.log_density(query)[0])}."
        return *_E, self._shares(query), said, *scaling_remark(self.task)

    def _shares(self, row: Array) -> Table:
        weights, r = self.state["weights"], self.probabilities(row)[0].round(12)
        joint = log_joint(row, weights, self.centers(), self.state["covariances"])[:, 0]
        columns = {"weight π": weights.round(12), "ln N(x)": joint - np.log(weights), "ln πN(x)": joint}
        return clusters.cluster_table(columns | {"share r": r, " ": r}, bold=4, best_first=-joint)

    def troubles(self) -> list[str]:
        def named(mask: Mask) -> str:
            return f"component{'s' if mask.sum() > 1 else ''} {listed([str(j) for j in np.flatnonzero(mask)])}"

        empty, said = self.state["weights"] * self.task.rows < 0.5, []
        if empty.any():
            said.append(f"Almost no row belongs to {named(empty)}. Drag a mean into the data, or lower k.")
        if (flat := self.state["floored"] & ~empty).any():
            said.append(
                f"The rows of {named(flat)} hardly vary in some direction, so the variance floor stops a collapse "
                "there, and the log-likelihood depends on that floor."
            )
        return said

    def cost_measure(self) -> Measure:
        return BIC

    def candidates(self) -> tuple[int, ...]:
        return clusters.candidates(self.task, self.groups)

    def trial(self, k: int) -> Trial:
        settings = vars(self.algorithm) | {"k": k}

        def run() -> Trial:
            end = self.fitted_with(k)
            return Trial(k, end.bic(), silhouette(self.task.x, end.predict(self.task.x)))

        return self.task.remember(("mixture trial", *settings.values(), self.state["seed"]), run)

    def bic(self) -> float:
        k, width = self.groups, self.task.width
        full = width * (width + 1) // 2
        shapes = {"separate": k * full, "shared": full, "diagonal": k * width, "spherical": k}
        parameters = k - 1 + k * width + shapes[self.algorithm.covariance]
        return float(parameters * np.log(self.task.rows) - 2 * self.task.rows * self.likelihood)

    def report(self) -> dict[str, object]:
        space = self.task.space
        result: dict[str, object] = {
            "features": list(space.names),
            "weights": self.state["weights"].tolist(),
            "means": space.to_original(self.centers()).tolist(),
            "bic": self.bic(),
        }
        if self.task.width <= _WIDEST_REPORTED:
            result["covariances"] = (self._matrices() * np.outer(space.scale, space.scale)).tolist()
        return result

    def summary(self) -> tuple[Table, ...]:
        return clusters.center_summary(self.task, self.centers(), "weight", self.state["weights"])

    def _matrices(self) -> Array:
        return np.array([covariance.block(np.arange(self.task.width)) for covariance in self.state["covariances"]])
