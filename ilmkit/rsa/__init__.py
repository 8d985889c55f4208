"""Rational word formation: why did English choose these morphemes for that concept?

study = rsa.load()
ranker = rsa.fit(study, "s1_linear", seed=0)
rsa.rank(ranker, study, "saucepan")
rsa.compare(study, seed=0)
"""

from ilmkit.rsa.baselines import Rule
from ilmkit.rsa.coinage import coin, weigh
from ilmkit.rsa.features import Batch
from ilmkit.rsa.models import ABLATIONS, MODELS, PAPER_MODELS, fit, fit_all
from ilmkit.rsa.rankers import Utility
from ilmkit.rsa.ranking import favourites, rank
from ilmkit.rsa.recoinage import recoin
from ilmkit.rsa.replication import replicate
from ilmkit.rsa.results import Results, compare, evaluate
from ilmkit.rsa.speaker import load_speaker, train_speaker
from ilmkit.rsa.study import Study, load

__all__ = [
    "ABLATIONS",
    "MODELS",
    "PAPER_MODELS",
    "Batch",
    "Results",
    "Rule",
    "Study",
    "Utility",
    "coin",
    "compare",
    "evaluate",
    "favourites",
    "fit",
    "fit_all",
    "load",
    "load_speaker",
    "rank",
    "recoin",
    "replicate",
    "train_speaker",
    "weigh",
]
