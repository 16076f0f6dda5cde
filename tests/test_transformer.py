import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks
from spectral_oracles import random_table

import synheat
from synheat.datasets.example import example
from synheat.geometry.projection import project
from synheat.table import UNDEFINED, UNKNOWN
from synheat.transformer import LanguageProjection


@pytest.mark.filterwarnings("ignore:Took as unknown")
@parametrize_with_checks([LanguageProjection(), LanguageProjection(distance="l1", nearest=1)])
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("distance", ["dependence", "l1", "hamming"])
@pytest.mark.parametrize("codes", [(0, 1, UNKNOWN), (0, 1, UNKNOWN, UNDEFINED), (0, 1, 2, UNKNOWN, UNDEFINED)])
def test_transform_is_the_projection(distance, codes):
    table = random_table(0, languages=60, codes=codes)
    expected = project(table, synheat.graph(table, distance=distance, nearest=3)).coordinates
    for given in (table, table.to_frame(), table.text()):
        fitted = LanguageProjection(distance=distance, nearest=3).fit(given)
        np.testing.assert_allclose(fitted.transform(given), expected, atol=1e-10)


def test_defaults_are_those_of_the_library():
    table = example().table
    found = LanguageProjection().set_output(transform="pandas").fit(table).transform(table.to_frame().iloc[:5])
    np.testing.assert_allclose(found, synheat.analyze(table).projection.coordinates[:5], atol=1e-10)
    assert tuple(found.index) == table.languages[:5]


def test_new_languages_are_read_as_the_fitted_ones_were():
    seen = pd.DataFrame([list("+-0-"), list("++--"), list("-+0-")], columns=["family", "b", "c", "d"])
    fitted = LanguageProjection(distance="l1", nearest=2).fit(seen)
    new = pd.DataFrame([["0", None, "?", "+"]], columns=seen.columns)
    np.testing.assert_allclose(fitted.transform(new), [fitted.components_ @ [0, 0, 0, 1]])
    with pytest.warns(UserWarning, match="did not meet: maybe"):
        np.testing.assert_allclose(fitted.transform(new.replace("+", "maybe")), 0)


def test_without_scikit_learn_the_message_gives_the_remedy():
    code = "import sys; sys.modules['sklearn'] = None; import synheat.transformer"
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "pip install 'scikit-learn" in ran.stderr.splitlines()[-1]
