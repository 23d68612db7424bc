import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from elmgrove import OneRClassifier


def test_the_articles_rule_is_reproduced(reference):
    table = pd.read_parquet(reference / "part4/scaled_and_woe.parquet")
    sets = {name: (rows.loc[:, :"v_pcci"], rows.label) for name, rows in table.groupby("split")}
    model = OneRClassifier().fit(*sets["train"], pretrain=sets.pop("pretrain"))
    correct = {name: (model.predict(X) == y).sum() for name, (X, y) in sets.items()}
    assert model.feature_ == "v_satl"
    assert correct == {"train": 632, "val": 314, "test": 323}


def test_rules_are_sentences_with_column_and_class_names():
    X = pd.DataFrame({"flat": 0.0, "level": [1] * 10 + [2] * 10 + [3] * 10 + [np.nan] * 4})
    y = ["down"] * 9 + ["up"] * 10 + ["down"] * 10 + ["up"] * 5
    assert OneRClassifier().fit(X, y).rules_ == [
        "If level is at most 1, predict down (9 of 10 training rows).",
        "If level is above 1 and at most 2, predict up (9 of 10 training rows).",
        "If level is above 2, predict down (9 of 10 training rows).",
        "If level is missing, predict up (4 of 4 training rows).",
    ]


@pytest.mark.parametrize(("low", "high"), [(1, 5), (2, 5), (3, 5), (4, 5), (1, 3), (2, 4)])
def test_a_column_that_parts_the_classes_is_cut_where_it_does(low, high):
    X = np.repeat(range(5), 200)[:, None]
    y = np.isin(X[:, 0], range(low, high))
    assert OneRClassifier().fit(X, y).score(X, y) == 1


def test_a_threshold_on_a_continuous_column_is_found_to_within_a_bin():
    rng = np.random.default_rng(0)
    for threshold in rng.uniform(0.1, 0.9, 50):
        X = rng.random((1000, 1))
        y = X[:, 0] > threshold
        assert OneRClassifier().fit(X, y).score(X, y) > 12 / 13


def test_bins_come_from_pretrain_and_the_rule_from_train():
    pretrain = ([[0]] * 10 + [[10]] * 10, [0] * 10 + [1] * 10)
    model = OneRClassifier().fit([[-2], [-1], [1]], [1, 1, 0], pretrain=pretrain)
    assert model.bins_.cuts.tolist() == [0]
    assert model.predict([[0], [0.1]]).tolist() == [1, 0]
    assert model.predict_proba([[np.nan]])[0] == pytest.approx([1 / 3, 2 / 3])


def test_a_tie_goes_to_the_smaller_p_value():
    y = np.repeat([0, 1], 20)
    even, lopsided = np.repeat([0, 1, 0, 1], [15, 5, 5, 15]), np.repeat([0, 1], [30, 10])
    # Pretrain ranks the other column first, so order alone cannot give the answer.
    pretrain = (np.column_stack([y, even]), y)
    model = OneRClassifier().fit(np.column_stack([even, lopsided]), y, pretrain=pretrain)
    assert model.correct_rows_ == {"x0": 30, "x1": 30}
    assert model.feature_ == "x1"


@pytest.mark.parametrize("seed", range(8))
def test_the_rule_is_never_worse_than_the_majority_even_on_noise(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(1000, 3)), rng.random(1000) < 0.4
    model = OneRClassifier().fit(X, y)
    correct = (model.predict(X) == y).sum()
    assert correct == max(model.correct_rows_.values()) >= np.bincount(y).max()


def test_it_works_in_a_pipeline_and_a_grid_search():
    X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    pipeline = make_pipeline(StandardScaler().set_output(transform="pandas"), OneRClassifier())
    grid = {"onerclassifier__min_information_value": [0.1, 1e6]}
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(X, y)
    assert search.best_score_ > 0.85
    assert search.best_estimator_[-1].feature_ in X.columns


@pytest.mark.parametrize("pretrain", [np.zeros((2, 1)), ([[0], [1]], [0, 7]), ([[0], [1]], None)])
def test_an_unusable_pretrain_set_is_named(pretrain):
    with pytest.raises(ValueError, match="pretrain"):
        OneRClassifier().fit([[0], [1]], [0, 1], pretrain=pretrain)


@parametrize_with_checks([OneRClassifier()])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)
