"""Fit a regressor: select columns, scale them, fit, and calibrate to the 0–5 scale."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from stsbench.config.schema import Mean, Ridge, Svr
from stsbench.models.regressor import Regressor
from stsbench.models.selection import best_columns, feature_of, select_by_correlation

ALPHAS = (0.01, 0.1, 0.5, 1, 5, 10, 50, 100, 500, 1000)


def fixed_mean(model: Mean, columns: Sequence[str]) -> Regressor:
    weights = np.array([model.weights.get(feature_of(column), 1.0) for column in columns])
    return Regressor(
        list(columns), np.zeros(len(columns)), np.ones(len(columns)), 5 * weights / (weights.sum() or 1), 0.0
    )


def fit_regressor(
    model: Ridge | Svr, columns: Sequence[str], values: np.ndarray, gold: np.ndarray
) -> Regressor:
    from sklearn.linear_model import Ridge as RidgeRegression
    from sklearn.linear_model import RidgeCV
    from sklearn.svm import SVR

    kept = best_columns(columns, values, gold, model.best_column_of)
    if model.select == "correlation":
        kept = [kept[place] for place in select_by_correlation(values[:, kept], gold)]
    values, names = values[:, kept], [columns[place] for place in kept]
    centre, deviation = values.mean(0), values.std(0)
    spread = np.where(model.standardise & (deviation > 1e-9), deviation, 1.0)
    scaled = (values - centre) / spread
    if isinstance(model, Svr):
        gamma = model.gamma or 1 / len(kept)
        svr = SVR(C=model.c, epsilon=model.epsilon, gamma=gamma).fit(scaled, gold)
        regressor = Regressor(
            names, centre, spread, svr.dual_coef_[0], float(svr.intercept_[0]), svr.support_vectors_, gamma
        )
    else:
        ridge = (RidgeCV(ALPHAS) if model.alpha == "cv" else RidgeRegression(model.alpha)).fit(scaled, gold)
        chosen = {"alpha": float(ridge.alpha_)} if model.alpha == "cv" else {}
        regressor = Regressor(names, centre, spread, ridge.coef_, float(ridge.intercept_), chosen=chosen)
    return calibrated(regressor, values, gold)


def calibrated(regressor: Regressor, values: np.ndarray, gold: np.ndarray) -> Regressor:
    """A large alpha squeezes scores toward the mean. A least-squares line to gold undoes that."""
    scores = regressor.unclipped(values)
    slope = np.cov(scores, gold, bias=True)[0, 1] / scores.var() if scores.std() > 1e-12 else 0.0
    intercept = float(gold.mean() + slope * (regressor.intercept - scores.mean()))
    return replace(regressor, weights=slope * regressor.weights, intercept=intercept)
