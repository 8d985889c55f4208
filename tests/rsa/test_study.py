import pytest

from ilmkit import rsa


def test_fewer_words_keep_their_split(toy):
    for study in (toy.until(1850), toy.sample(50, seed=1), toy.part("test")):
        assert study.words.equals(
            toy.words[toy.words["word"].isin(study.words["word"])].reset_index(drop=True)
        )
    assert toy.until(1850).words["first_seen"].max() == 1850
    assert len(toy.sample(50)) == 50 and len(toy.sample(10**6)) == len(toy)


def test_a_forecast_trains_on_the_past_and_tests_on_what_follows(toy):
    years = toy.forecast(1870, until=1900).words.groupby("split")["first_seen"].agg(["min", "max"])
    assert years.loc[["train", "validation"], "max"].max() <= 1870 < years.loc["test", "min"]
    assert years.loc["test", "max"] <= 1900


def test_a_word_is_found_as_people_type_it(toy):
    word = toy.words["word"][0]
    assert toy.concept(f" {word.upper()} ").word == word
    assert toy.select(word).words["word"].tolist() == [word]


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (
            lambda s: s.candidates(s.words["word"][0] + "x"),
            "not one of this study's 600 words. The nearest",
        ),
        (lambda s: s.until(1830).candidates(s.words["word"].iloc[-1]), "not one of"),
        (lambda s: s.until(1700), "1820 to 1920, not 1700"),
        (lambda s: s.until("1900"), "1820 to 1920, not .1900."),
        (lambda s: s.pool(s.words["word"][0], year=2500), "1820 to 1920, not 2500"),
        (lambda s: s.vary(k=0), "k must be a whole number from 1"),
        (lambda s: s.vary(siz=8), "Did you mean 'size'"),
        (lambda s: s.vary(fold=5), "fold must be"),
        (lambda s: s.part("dev"), "Unknown split"),
        (lambda s: s.sample(0), "at least one"),
        (lambda s: rsa.fit(s.part("train"), "cost"), "no validation words"),
    ],
)
def test_mistakes_are_named(toy, mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake(toy)


def test_a_missing_snapshot_is_named(tmp_path):
    with pytest.raises(ValueError, match="no snapshot in"):
        rsa.load(tmp_path)


def test_the_shipped_study(english):
    words = english.words
    assert len(words) >= 4323 and (words["split"] == "test").sum() == len(words) // 5
    assert words.set_index("word").loc["saucepan", "morphemes"] == ("sauce", "pan")
    assert "pan" in english.definition("saucepan") and len(english.candidates("saucepan")) > 1000
