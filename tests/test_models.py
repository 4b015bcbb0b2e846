import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.linear_model import Ridge as RidgeRegression
from sklearn.svm import SVR

from stsbench.config.schema import Ridge, Svr
from stsbench.models.fitting import fit_regressor
from stsbench.models.regressor import Regressor

RANDOM = np.random.default_rng(0)
VALUES = RANDOM.random((300, 3))
GOLD = 3 * VALUES[:, 0] + 2 * VALUES[:, 1] + RANDOM.normal(0, 0.1, 300)


@pytest.mark.parametrize(
    ("model", "reference"), [(Ridge(alpha=500), RidgeRegression(500)), (Svr(type="svr"), SVR(gamma=1 / 3))]
)
def test_a_saved_regressor_is_scikit_learns_with_a_calibration(workspace, model, reference):
    fit_regressor(model, "abc", VALUES, GOLD).save(workspace)
    raw = reference.fit(VALUES, GOLD).predict(VALUES)[:, None]
    expected = LinearRegression().fit(raw, GOLD).predict(raw)
    assert Regressor.load(workspace).unclipped(VALUES) == pytest.approx(expected, abs=5e-3)


@pytest.mark.parametrize("model", [Ridge(), Svr(type="svr", standardise=True)])
def test_contributions_add_up_and_spare_the_idle_column(model):
    regressor = fit_regressor(model, "abc", VALUES, GOLD)
    base, added = regressor.contributions(np.full(3, 0.9))
    assert base + added.sum() == pytest.approx(regressor.unclipped(np.full((1, 3), 0.9))[0])
    assert added == pytest.approx([1.2, 0.8, 0], abs=0.15)


def test_correlation_selection_drops_noise_constants_and_copies():
    values = np.column_stack([VALUES, np.ones(300), VALUES[:, 0] + RANDOM.normal(0, 0.2, 300)])
    assert fit_regressor(Ridge(select="correlation"), "abcde", values, GOLD).columns == ["a", "b"]


def test_only_the_best_column_of_a_named_feature_is_kept():
    assert fit_regressor(Ridge(best_column_of=["f"]), ["f.x", "f.y", "g"], VALUES, GOLD).columns == [
        "f.x",
        "g",
    ]
