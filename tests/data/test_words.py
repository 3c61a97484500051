"""Free text in any script."""

import unicodedata

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer

import cscbench
from cscbench.data.table import Column
from cscbench.data.words import has_other_scripts, learn_words, weigh_words, words_in

pytestmark = pytest.mark.usefixtures("workdir")


@pytest.mark.parametrize(
    ("good", "bad", "others"),
    [
        ("满意", "失望", "这家店非常啊呢吧"),
        ("おいしい", "まずい", "このラーメンはとても"),
        ("ดี", "แย่", "รานนมากเลยครบ"),
        ("좋아", "싫어", "정말이가게는요다"),
        (" मिले ", " माला ", "कखगघचछ"),
        ("\N{THUMBS UP SIGN}", "\N{THUMBS DOWN SIGN}", "abcdefg"),
    ],
    ids=["Chinese", "Japanese", "Thai", "Korean", "Hindi", "emoji"],
)
def test_new_sentences_are_understood(good, bad, others):
    rng = np.random.default_rng(0)
    noise = ["".join(rng.choice(list(others), 3)) for _ in range(160)]
    texts = [noise[k] + (good, bad)[k % 2] + noise[80 + k] for k in range(80)]
    rows = pd.DataFrame({"review": texts, "verdict": ["good", "bad"] * 40})
    model = cscbench.fit(algo="abod", cost="zero-one", data=rows[:60], text="review", tune=False)
    assert cscbench.predict(model, rows[60:])["prediction"].tolist() == ["good", "bad"] * 10


def test_a_word_is_the_same_however_its_marks_are_encoded():
    assert words_in(unicodedata.normalize("NFD", "Tiếng Việt")) == ["tiếng", "việt"]


@given(st.text("abAZ_09 .-'\néßЖж"))
def test_other_text_is_split_as_scikit_learn_splits_it(text):
    assert words_in(text) == TfidfVectorizer().build_analyzer()(text)
    assert not has_other_scripts([Column("review", "words", (text,))])


def test_words_of_an_earlier_model_are_found_by_its_own_rule():
    column, X = Column("review", "words", ("非常满意", "非常失望")), np.array([[0.0], [1.0]])
    assert has_other_scripts([column])
    [(_, words, idf)] = learn_words(X, [column])
    assert weigh_words(X, 0, column, words, idf, knows_scripts=True).nnz == 14
    whole = np.frombuffer("非常满意 非常失望".encode(), np.uint8)
    weights = weigh_words(X, 0, column, whole, np.ones(2), knows_scripts=False)
    assert weights.toarray().tolist() == [[1, 0], [0, 1]]


def test_text_without_any_word_is_refused():
    rows = pd.DataFrame({"review": ["a b", "c"] * 4, "verdict": ["good", "bad"] * 4})
    with pytest.raises(cscbench.InputError, match="no row has a word"):
        cscbench.fit(algo="abod", cost="zero-one", data=rows, text="review")
