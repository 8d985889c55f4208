"""Coin a word for any definition, from the morphemes that English had in a given year."""

from functools import cache
from itertools import islice

import numpy as np
import pandas as pd
from scipy.special import softmax

from ilmkit.rsa import candidates, encoder, search
from ilmkit.rsa.joins import join
from ilmkit.rsa.lexicon import STEM
from ilmkit.rsa.own_words import tidy_definition
from ilmkit.rsa.pools import Concept, with_nearest
from ilmkit.rsa.rankers import Utility
from ilmkit.rsa.ranking import Weights, as_columns
from ilmkit.rsa.speaker import load_speaker, train_speaker
from ilmkit.rsa.study import Folder, Study, load
from ilmkit.rsa.threads import one_thread

__all__ = ["OUTCOMES", "TOP", "coin", "recoin", "train_speaker"]

MOST = 1000  # coinages in one answer
TOP = 10
OUTCOMES = (
    "first",
    "in the top ten",
    "right stems, other affixes or order",
    "stem in the pool, passed over",
    "stem not in the pool",
    "shape or affix out of reach",
)

_shipped = cache(load)


def coin(
    definition: str,
    year: int | None = None,
    top: int = TOP,
    *,
    weights: Weights = None,
    study: Study | Folder = None,
    speaker: Utility | None = None,
) -> pd.DataFrame:
    """The `top` coinages for a definition, best first, from the lexicon of `year` (or the latest).

    utility = informativeness - cost + morphotactics, and `weights` such as {"cost": 2} multiply
    the terms. `probability` is the softmax of the utility over all the candidates searched. A
    term's share is its part in the coinage's lead over the average candidate: negative if it
    counts against it, and without their signs the shares add up to 1.

    `study` is a study or a snapshot's folder, and `speaker` replaces the one saved there.
    """
    text = tidy_definition(definition)
    for name, value in {"top": top, "year": 0 if year is None else year}.items():
        if isinstance(value, bool) or not isinstance(value, int | np.integer):
            raise ValueError(f"{name} must be a whole number, not {value!r:.60}.")
    if not 1 <= top <= MOST:
        raise ValueError(f"top must be from 1 to {MOST:,}, not {top}.")
    if not isinstance(study, Study):
        study = _shipped() if study is None else load(study)
    data, lexicon = study.snapshot, study.lexicon
    year = data.years[-1] if year is None else year
    data.period(year)  # refuses a year that it does not cover
    speaker = speaker or load_speaker(study)
    encoder.load(data.encoder)
    with one_thread():
        vector = encoder.encode([text], name=data.encoder)[0]
        [concept] = with_nearest([Concept("", year, vector, data.morphemes_in(text))], lexicon)
        found = search.search(speaker, concept, lexicon, search.pool(concept, lexicon), weights)

    sequences = map(lexicon.spell, found.contest.ids[found.contest.slots])
    spelt = ((row, morphemes, join(morphemes)) for row, morphemes in enumerate(sequences))
    decent = (coinage for coinage in spelt if not data.is_offensive(coinage[2]))
    table = pd.DataFrame(islice(decent, top), columns=["row", "morphemes", "form"])
    leads = {name: term - term.mean() for name, term in found.terms.items()}
    whole_lead = np.abs(list(leads.values())).sum(0).clip(min=1e-12)
    columns = {"probability": softmax(found.utility), "utility": found.utility}
    columns |= as_columns(found.terms)
    columns |= {f"{name}_share": lead / whole_lead for name, lead in leads.items()}
    rows = table.pop("row")
    return table.assign(**{name: values[rows] for name, values in columns.items()})


def recoin(
    study: Study,
    split: str = "validation",
    *,
    weights: Weights = None,
    speaker: Utility | None = None,
) -> pd.DataFrame:
    """Coin each word of a split afresh, from its gloss and year alone, and see what went wrong.

    `place` is that of the attested morphemes, or infinity if the search never met them; in a
    tie it is the last of the tied places. `coined` is the first choice, and `outcome`
    is one of `OUTCOMES`.
    """
    speaker, lexicon, rows = speaker or load_speaker(study), study.lexicon, []
    with one_thread():
        for known in study.part(split).concepts():
            word, attested, concept = known.word, known.attested, search.by_gloss_alone(known)
            ids = search.pool(concept, lexicon)
            found = search.search(speaker, concept, lexicon, ids, weights)
            sequences = ids[found.contest.slots]
            padded = np.array((*attested, -1)[: candidates.LONGEST])
            hit = (sequences == padded).all(axis=1)
            place = (found.utility >= found.utility[hit]).sum() if hit.any() else np.inf

            stems = [{m for m in s if m >= 0 and lexicon.kinds[m] == STEM} for s in sequences[:TOP]]
            wanted = {m for m in attested if lexicon.kinds[m] == STEM}
            shaped = candidates.well_formed(candidates.kinds_of(padded, lexicon))
            reachable = shaped and set(attested) - wanted <= set(ids)
            pooled = wanted <= set(ids)
            cases = [
                place == 1,
                place <= TOP,
                reachable and wanted in stems,
                reachable and pooled,
                reachable,
                True,
            ]
            best = lexicon.spell(sequences[0])
            outcome = OUTCOMES[cases.index(True)]
            rows.append(
                (word, lexicon.spell(attested), concept.year, place, best, join(best), outcome)
            )
    columns = ["word", "morphemes", "first_seen", "place", "coined", "form", "outcome"]
    return pd.DataFrame(rows, columns=columns).astype({"place": float})
