import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder

from cscbench.data import limits
from cscbench.data.encoding import FeatureEncoder
from cscbench.data.loading import load_dataset
from cscbench.data.table import Column
from cscbench.errors import Unsuitable

NAN = np.nan
NUMBER, CATEGORY = Column("x", "numeric"), Column("c", "nominal", tuple("abcde"))
COLUMNS = [NUMBER, CATEGORY, CATEGORY]
TRAINING = np.array([[-2, 0, 1], [NAN, 1, 3], [4, 3, 3], [1, 3, NAN]])
TEST = np.array([[10, 4, 1], [NAN, NAN, NAN]])


def test_dense_rows_by_hand():
    encoder = FeatureEncoder(COLUMNS)
    assert encoder.fit_transform(TRAINING).tolist() == [
        [-1, 1, -1, -1, -1],
        [0, -1, 1, -1, 1],
        [1, -1, -1, 1, 1],
        [0, -1, -1, 1, 1],
    ]
    assert encoder.transform(TEST).tolist() == [[3, -1, -1, -1, -1], [0, -1, -1, 1, 1]]


def test_sparse_rows_by_hand():
    encoder = FeatureEncoder(COLUMNS, keep_sparse=True)
    encoded = encoder.fit_transform(sparse.csr_array(TRAINING))
    assert encoded.toarray().tolist() == [
        [-0.5, 1, 0, 0, 0],
        [0.25, 0, 1, 0, 1],
        [1, 0, 0, 1, 1],
        [0.25, 0, 0, 1, 1],
    ]
    assert encoded.indices.dtype == encoded.indptr.dtype == np.int32
    transformed = encoder.transform(sparse.csr_array(TEST)).toarray()
    assert transformed.tolist() == [[2.5, 0, 0, 0, 0], [0.25, 0, 0, 1, 1]]


def test_it_agrees_with_scikit_learn_on_soybean():
    dataset = load_dataset("soybean")
    training, test = dataset.features[::2], dataset.features[1::2]
    peer = make_pipeline(
        SimpleImputer(strategy="most_frequent"),
        OneHotEncoder(drop="if_binary", sparse_output=False),
        MinMaxScaler((-1, 1)),
    )
    ours = FeatureEncoder(dataset.columns).fit(training).transform(test)
    assert_array_equal(ours, peer.fit(training).transform(test))


def test_columns_that_never_vary_are_zero_even_in_new_rows():
    training = np.array([[0.1, NAN, 2]] * 6 + [[NAN, NAN, 2]])
    encoder = FeatureEncoder([NUMBER, NUMBER, CATEGORY]).fit(training)
    assert not encoder.transform(np.vstack([training, [5, 5, 1]])).any()


def test_one_level_or_a_gap_is_presence_or_absence():
    encoded = FeatureEncoder([CATEGORY]).fit_transform(np.array([[0], [NAN]]))
    assert encoded.tolist() == [[1], [-1]]


@given(arrays(float, (6, 2), elements=st.floats(allow_infinity=False)))
def test_any_finite_training_rows_land_in_the_interval(X):
    before = X.copy()
    encoded = FeatureEncoder([NUMBER, NUMBER]).fit_transform(np.asfortranarray(X))
    assert (np.abs(encoded) <= 1).all()
    assert encoded.flags.c_contiguous
    assert_array_equal(X, before)


@given(arrays(float, (9, 3), elements=st.sampled_from([0, 1, 2, 3, NAN]), fill=st.nothing()))
def test_sparse_encoding_is_the_dense_one_with_another_scale(X):
    training, rows = sparse.csr_array(X[:6]), sparse.csr_array(X)
    kept = FeatureEncoder(COLUMNS, keep_sparse=True).fit(training).transform(rows).toarray()
    assert_array_equal(kept, FeatureEncoder(COLUMNS).fit(training).transform(rows))
    rescaled = FeatureEncoder([NUMBER] * kept.shape[1]).fit(kept[:6]).transform(kept)
    assert_allclose(rescaled, FeatureEncoder(COLUMNS).fit(X[:6]).transform(X), atol=1e-12)
    assert_array_equal(rows.toarray(), X)


def test_sparse_data_too_large_to_make_dense_is_declined(monkeypatch):
    monkeypatch.setattr(limits, "CELLS", 99)
    X = sparse.eye_array(10, format="csr")
    assert FeatureEncoder([NUMBER] * 10, keep_sparse=True).fit_transform(X).nnz == 10
    with pytest.raises(Unsuitable, match="dense cells"):
        FeatureEncoder([NUMBER] * 10).fit_transform(X)


@pytest.mark.parametrize("y", [None, np.arange(300) % 3], ids=["indicators", "shares"])
def test_each_encoded_column_depends_on_its_source_alone(y):
    shop = Column("shop", "text", tuple(f"s{k}" for k in range(150)))
    note = Column("note", "words", ("paid soon", "sorry late", "late again"))
    X = np.random.default_rng(0).integers(0, [3, 150, 9, 5], (300, 4)).astype(float)
    encoder = FeatureEncoder([note, shop, NUMBER, CATEGORY])
    encoder.fit_transform(X, y)
    for position in range(4):
        mixed = np.where(np.arange(4) == position, X[::-1], X)
        is_own = encoder.sources == position
        expected = np.where(is_own, encoder.transform(X[::-1]), encoder.transform(X))
        assert_array_equal(encoder.transform(mixed), expected)
