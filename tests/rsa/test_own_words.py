import pandas as pd
import pytest

from ilmkit import rsa

pytestmark = pytest.mark.usefixtures("toy_encoder")

CLEAN = """word,definition,morphemes,year
kalter,one who does kalt -er,kalt + -er,1900
cafedusk,a dusk with gomp,gomp + dusk,1880
"""
VARIANTS = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "accents": CLEAN.replace("cafe", "café").replace("gomp", "gómp"),
    "capitals": CLEAN.upper(),
    "stray spaces": CLEAN.replace(",", " , ").replace(" + ", "+"),
    "empty rows": CLEAN.replace("\n", "\n\n,,,\n"),
    "a title row": "My words,,,\n\n" + CLEAN,
    "no hyphen on an affix": CLEAN.replace("+ -er", "+ er"),
}


def with_text(study, tmp_path, text):
    (tmp_path / "words.csv").write_bytes(text.encode())
    return study.with_words(tmp_path / "words.csv")


def test_own_words_become_the_test_words_and_any_model_ranks_them(toy, toy_rankers, tmp_path):
    own = with_text(toy, tmp_path, CLEAN)
    assert own.part("test").words["morphemes"].tolist() == [("kalt", "-er"), ("gomp", "dusk")]
    assert own.definition("cafedusk") == "a dusk with gomp" and "cafedusk" not in set(
        toy.words["word"]
    )
    assert own.words["word"].is_unique
    assert len(rsa.evaluate(toy_rankers, own).words) == 2
    assert rsa.rank(toy_rankers["semantic"], own, "Cafedusk").query("attested")["place"].item() <= 3


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_file_as_people_save_it_reads_like_a_clean_one(toy, tmp_path, variant):
    clean, saved = (
        with_text(toy, tmp_path, text).part("test") for text in (CLEAN, VARIANTS[variant])
    )
    assert saved.words.equals(clean.words)
    for word in clean.words["word"]:
        assert saved.candidates(word).equals(clean.candidates(word))


def test_an_own_word_replaces_a_training_word_of_the_same_name(toy):
    word = toy.part("train").words["word"][0]
    toy.contest(word)
    table = pd.DataFrame(
        [{"word": word, "definition": "kalt", "morphemes": ("kalt", "-ly"), "year": 1900}]
    )
    own = toy.with_words(table)
    assert own.words.query("word == @word")["split"].tolist() == ["test"]
    assert (
        own.candidates(word)["morphemes"][0]
        == ("kalt", "-ly")
        != toy.candidates(word)["morphemes"][0]
    )


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("zorp,a thing,kalt + zorp,1900", r"Row 4 \(zorp\): The lexicon lacks 'zorp'"),
        ("zorp,a thing,kalt,1900", "Row 4 .* two or three morphemes"),
        ("zorp,a thing,un- re- kalt -er,1900", "Row 4 .* two or three morphemes"),
        ("zorp,a thing,kalt -er,1066", "Row 4 .* 1820 to 1920, not 1066"),
        ("zorp,a thing,kalt -er,soon", "row 4: the year 'soon'"),
        ("zorp,,kalt -er,1900", "row 4: the definition is empty"),
        ("zorp,many zorps,kalt -er,1900", "Row 4 .* uses the word itself"),
        ("KALTER,a thing,kalt -er,1900", "Row 4 .* also in row 2"),
        (f"zorp,{'long ' * 500},kalt -er,1900", "Row 4 .* the limit is 1,000"),
        ("a,x,kalt yy,1900\nb,x,zz kalt,1900", "(?s)Row 4 .*'yy'.*Row 5 .*'zz'"),
    ],
    ids=lambda value: value[:30],
)
def test_a_faulty_row_is_named_with_its_cause(toy, tmp_path, row, message):
    with pytest.raises(ValueError, match=message):
        with_text(toy, tmp_path, CLEAN + row)
