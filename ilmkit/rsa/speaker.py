"""Train, save and load the speaker that `rsa.coin` uses. It lives beside its snapshot."""

import zipfile
import zlib
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tqdm.auto import tqdm

from ilmkit.files import atomic_write
from ilmkit.rsa import candidates, grammar, search, training
from ilmkit.rsa.candidates import Contest
from ilmkit.rsa.grammar import GrammarSpeaker
from ilmkit.rsa.lexicon import Lexicon
from ilmkit.rsa.pools import Concept
from ilmkit.rsa.study import Folder, Study, load
from ilmkit.rsa.threads import one_thread

FILE = "speaker.npz"
VERSION = 1
ROUNDS = 2
RECIPE = training.Recipe(loss="likelihood", rivals=training.EASY, hard=0, epochs=10, patience=2)


def train_speaker(folder: Folder = None, seed: int = 0, progress: bool = True) -> GrammarSpeaker:
    """Train `s1_grammar` for coining on a snapshot's training words, and save it in its folder."""
    study = load(folder)
    assert study.folder
    speaker = practise(study, seed, progress)
    weights: dict[str, Any] = {name: w.numpy() for name, w in speaker.state_dict().items()}
    with atomic_write(study.folder / FILE) as file:
        np.savez_compressed(file, version=VERSION, fingerprint=speaker.fingerprint, **weights)
    return speaker


def practise(study: Study, seed: int = 0, progress: bool = False) -> GrammarSpeaker:
    """A speaker who learns from random rivals first, and then from its own best coinages.

    A sample of a thousand rivals seldom holds the near misses that a search for the best finds.
    """
    lexicon = study.lexicon
    parts = [study.part(name).concepts() for name in ("train", "validation")]
    world = study.part("train").sample(grammar.WORLD, seed).concepts()
    total = (ROUNDS + 1) * sum(map(len, parts))
    bar = tqdm(total=total, desc="speaker", unit="word", disable=not progress)
    with bar, one_thread(), torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        speaker = GrammarSpeaker(lexicon, world)
        drills: list[list[Contest]] = [[], []]
        for concepts, contests in zip(parts, drills, strict=True):
            for concept in concepts:
                contests.append(_first_drill(concept, study))
                bar.update()
        for done in range(ROUNDS + 1):
            for contests in drills if done else []:
                for i, contest in enumerate(contests):
                    contests[i] = _next_drill(speaker, contest, lexicon)
                    bar.update()
            training.train(speaker, training.material(drills[0], drills[1], lexicon), RECIPE, seed)
    return speaker.eval()


def load_speaker(study: Study) -> GrammarSpeaker:
    """The trained speaker of the study's snapshot."""
    if study.folder is None:
        raise ValueError("This study was not loaded from a folder, so it has no saved speaker.")
    path = study.folder / FILE
    remedy = f"Make one with rsa.train_speaker({str(study.folder)!r})."
    if not path.is_file():
        raise ValueError(f"There is no trained speaker at {path}. {remedy}")
    try:
        return _read(path, path.stat().st_mtime_ns, study.lexicon)
    except (zipfile.BadZipFile, zlib.error, EOFError, *_MALFORMED) as error:
        raise ValueError(f"The speaker {path} cannot be used: {error}. {remedy}") from error


_MALFORMED = (OSError, ValueError, LookupError, TypeError, RuntimeError)


@lru_cache(maxsize=1)
def _read(path: Path, modified: int, lexicon: Lexicon) -> GrammarSpeaker:
    with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as stored:
        arrays = dict(stored)
    if (version := arrays.pop("version")) != VERSION:
        raise ValueError(f"it has format {version}, and this ilmkit reads {VERSION}")
    if arrays.pop("fingerprint") != lexicon.snapshot.fingerprint:
        raise ValueError("it was trained on another snapshot")
    world = [Concept("", 0, vector, ()) for vector in arrays["listener.glosses"]]
    with torch.random.fork_rng(devices=[]):
        speaker = GrammarSpeaker(lexicon, world)
    speaker.load_state_dict({name: torch.from_numpy(array) for name, array in arrays.items()})
    return speaker.eval()


def _first_drill(concept: Concept, study: Study) -> Contest:
    """The attested form, and random well-formed rivals from the pool that `coin` would have."""
    pool = search.pool(search.by_gloss_alone(concept), study.lexicon)[1:]
    rules = search.RULES.model_copy(update={"size": training.EASY + 1})
    return candidates.contest(
        concept, study.lexicon, pool, rules, study.shares_of_two[concept.year]
    )


def _next_drill(speaker: GrammarSpeaker, last: Contest, lexicon: Lexicon) -> Contest:
    """Swap half of the rivals for the speaker's favourites, and keep those of the round before."""
    found = search.search(speaker, last.concept, lexicon, last.ids).contest
    fresh = found.only(slice(training.EASY // 2))
    slots = np.concatenate([last.slots[:1], fresh.slots, last.slots[1:]])
    whole = np.r_[last.whole[:1], fresh.whole, last.whole[1:]]
    first = np.sort(
        np.unique(np.ravel_multi_index(slots.T, [len(last.ids)] * 3), return_index=True)[1]
    )
    return last._replace(slots=slots, whole=whole).only(first[: training.EASY + 1])
