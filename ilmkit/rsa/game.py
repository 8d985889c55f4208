"""The Rational Speech Acts model on a game small enough to read: rows are words, columns things."""

import numpy as np
import pandas as pd

from ilmkit.rsa.study import Study

SHARPNESS = 10  # how strongly a gap in similarity sways the listener of `naming_game`
COST_SCALE = 0.02  # the cost of a morpheme for each nat of its rarity


def reference_game() -> pd.DataFrame:
    """Which words are true of which objects, after Frank and Goodman (2012)."""
    things = ["blue square", "blue circle", "green square"]
    words = ["blue", "green", "square", "circle"]
    truth = [[float(word in thing.split()) for thing in things] for word in words]
    return pd.DataFrame(truth, index=pd.Index(words, name="word"), columns=things)


def literal_listener(meanings: pd.DataFrame) -> pd.DataFrame:
    """L0(thing | word): in proportion to how well the word fits. Each row adds up to 1."""
    return meanings.div(meanings.sum(axis="columns"), axis="index")


def speaker(
    meanings: pd.DataFrame, rationality: float = 1, cost: pd.Series | float = 0
) -> pd.DataFrame:
    """S1(word | thing), in proportion to exp(rationality * (log L0 - cost)). Columns add up to 1.

    She never says what is false, even with no rationality at all.
    """
    if not rationality >= 0:
        raise ValueError(f"rationality must be 0 or more, not {rationality}.")
    informativeness = np.log(literal_listener(meanings).where(meanings > 0))
    utility = informativeness.sub(cost, axis="index")
    weights = np.exp(rationality * (utility - utility.max())).fillna(0)
    return weights / weights.sum()


def pragmatic_listener(
    meanings: pd.DataFrame, rationality: float = 1, cost: pd.Series | float = 0
) -> pd.DataFrame:
    """L1(thing | word), by Bayes' rule on the speaker, with all things equally likely at first."""
    return literal_listener(speaker(meanings, rationality, cost))


def naming_game(study: Study, word: str) -> tuple[pd.DataFrame, pd.Series]:
    """Meanings and costs for a game between `word` and two that each share a morpheme with it.

    One can say a single morpheme, or any of the three attested forms. A form fits a concept as
    exp(SHARPNESS * similarity), and costs more the rarer its morphemes were when the newest of the
    three words appeared.
    """
    data, target = study.snapshot, study.concept(word)
    concepts, words = [target], set(study.table["word"])
    nearest = data.words.iloc[np.argsort(-data.word_vectors @ target.vector, kind="stable")]
    nearest = nearest[nearest["word"].isin(words - {target.word})]
    for end in (0, -1):  # One shares its start and one its end, as the blue square's rivals do.
        shared = study.lexicon.spellings[target.attested[end]]
        choices = [*nearest["word"][nearest["morphemes"].str[end] == shared], *nearest["word"][:2]]
        concepts.append(study.concept(next(w for w in choices if w != concepts[-1].word)))
    attested = [concept.attested for concept in concepts]
    forms = list(dict.fromkeys([*((m,) for form in attested for m in form), *attested]))

    vectors = np.array([data.morpheme_vectors[list(form)].sum(axis=0) for form in forms])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    similarity = vectors @ np.array([concept.vector for concept in concepts]).T
    period = data.period(max(concept.year for concept in concepts))
    rarity = np.log((data.total_tokens[period] + 1) / (data.tokens[period] + 1))

    names = pd.Index([" + ".join(study.lexicon.spell(form)) for form in forms], name="form")
    fit = np.exp(SHARPNESS * similarity.astype(float))
    meanings = pd.DataFrame(fit, names, [concept.word for concept in concepts])
    cost = pd.Series([COST_SCALE * rarity[list(form)].sum() for form in forms], names, name="cost")
    return meanings, cost
