"""A concept, and the pool of morphemes from which a speaker of some year could name it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel, ConfigDict

from ilmkit.rsa.lexicon import Lexicon
from ilmkit.validation import whole

NEIGHBOURS = 32  # stems proposed by word2vec, and as many by the encoder


class Rules(BaseModel):
    """How candidates are made. `Study.vary` changes these."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    k: whole(1, 512) = 64  # type: ignore[valid-type]  # stems that pass the gate
    affixes: whole(0, 512) = 80  # type: ignore[valid-type]  # the most productive of the time
    size: whole(2, 4096) = 1024  # type: ignore[valid-type]  # most candidates a word
    well_formed: bool = False  # keep only rivals of the shape prefixes, stems, suffixes
    seed: whole(0, 2**63 - 1) = 0  # type: ignore[valid-type]  # for the sample of rivals


class Concept(NamedTuple):
    """Something to be named (the paper's c). Morphemes are given as ids in the lexicon."""

    word: str  # the name that English gave it; "" if there is none
    year: int
    vector: np.ndarray  # of its gloss
    gloss: tuple[int, ...]  # the morphemes of the gloss's words, in order
    attested: tuple[int, ...] = ()
    lemmas: tuple[int, ...] = ()  # of its synonyms
    relations: tuple[int, ...] = ()  # of the names of related concepts
    nearest: np.ndarray | None = None  # the stems nearest to its gloss, once they are known


def with_nearest(concepts: Sequence[Concept], lexicon: Lexicon) -> list[Concept]:
    """Fill in the concepts' nearest stems, many at a time, which is much the quicker way."""
    done = list(concepts)
    lacking = [i for i, concept in enumerate(concepts) if concept.nearest is None]
    for start in range(0, len(lacking), 128):
        some = lacking[start : start + 128]
        glosses, years = np.stack([done[i].vector for i in some]), [done[i].year for i in some]
        for i, stems in zip(some, lexicon.nearest(glosses, years, NEIGHBOURS), strict=True):
            done[i] = done[i]._replace(nearest=stems)
    return done


def proposals(concept: Concept, lexicon: Lexicon) -> dict[str, np.ndarray]:
    """The stems that each source proposes: in use before the year, and not built on the word."""
    in_use = lexicon.stems_in_use(concept.year)

    def usable(proposed: ArrayLike) -> np.ndarray:
        ids = np.asarray(proposed, dtype=int)
        return lexicon.without_kin(ids[in_use[ids]], concept.word)

    named = usable(concept.gloss)
    return {
        "gloss": named,
        "synonym": usable(concept.lemmas),
        "relation": usable(concept.relations),
        "neighbour": usable(lexicon.snapshot.neighbours_of(named, concept.year)[:NEIGHBOURS]),
        "encoder": usable(np.asarray(with_nearest([concept], lexicon)[0].nearest)),
    }


def gate(stems: np.ndarray, concept: Concept, lexicon: Lexicon, k: int) -> np.ndarray:
    """The k of `stems` whose definitions are nearest to the gloss (the paper's g)."""
    similarity = lexicon.vectors[stems] @ concept.vector
    return stems[np.argsort(-similarity, kind="stable")[:k]]


def pool(concept: Concept, lexicon: Lexicon, rules: Rules) -> np.ndarray:
    """The stems that pass the gate and the affixes of the time. The attested form has no say."""
    proposed = np.unique(np.concatenate(list(proposals(concept, lexicon).values())))
    stems = gate(proposed, concept, lexicon, rules.k)
    return np.union1d(stems, lexicon.productive(concept.year)[: rules.affixes])


def is_generated(concept: Concept, lexicon: Lexicon, rules: Rules) -> bool:
    """Whether the pool holds every attested morpheme unaided."""
    return set(concept.attested) <= set(pool(concept, lexicon, rules).tolist())
