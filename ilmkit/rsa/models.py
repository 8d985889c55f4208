"""The rankers by name, and `fit`, which trains one on a study."""

import copy
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import torch
from pydantic import ValidationError
from torch import nn

from ilmkit.rsa import grammar, rankers, training
from ilmkit.rsa.baselines import BASELINES, Rule
from ilmkit.rsa.study import Study
from ilmkit.rsa.threads import one_thread
from ilmkit.validation import explain, unknown

PAPER_MODELS = ("cost", "semantic", "s1_linear", "s1_nonlinear", "discriminative")
MODELS = (*BASELINES, *PAPER_MODELS, "s1_grammar")  # those that `compare` scores unless told
ABLATIONS = tuple(f"without_{part}" for part in grammar.PARTS)  # of s1_grammar
KNOWN = (*MODELS, *ABLATIONS, "discriminative_grammar")


def fit(study: Study, model: str | nn.Module, seed: int = 0, **recipe: Any) -> nn.Module:
    """Train a model of `KNOWN`, or a copy of your own module, on the study's training words.

    The result is a `torch.nn.Module` whose `curve` is a table of its training, one row an epoch.
    The keywords are those of `training.Recipe`.
    """
    return _Workshop(study, seed, recipe).fit(model)


def fit_all(
    study: Study, models: Iterable[str] = PAPER_MODELS, seed: int = 0, **recipe: Any
) -> dict[str, nn.Module]:
    """`fit` for several models, by name. It gives the same rankers and shares the work."""
    names = [models] if isinstance(models, str) else list(models)
    for name in names:
        _check(name)
    workshop = _Workshop(study, seed, recipe)
    return {name: workshop.fit(name) for name in names}


def _check(name: object) -> None:
    if name not in KNOWN:
        raise ValueError(unknown("model", name, KNOWN))


class _Workshop:
    """Trains models on one study, each from the same seed, and none of them twice."""

    def __init__(self, study: Study, seed: int, recipe: dict[str, Any]) -> None:
        if (
            isinstance(seed, bool)
            or not isinstance(seed, int | np.integer)
            or not 0 <= seed < 2**63
        ):
            raise ValueError(f"seed must be a whole number, 0 or more, not {seed!r}.")
        try:
            training.Recipe(**recipe)
        except ValidationError as error:
            raise explain(error, training.Recipe.model_fields) from None
        self.study, self.seed, self.recipe = study, int(seed), recipe
        self.done: dict[str | nn.Module, nn.Module] = {}

    @cached_property
    def material(self) -> training.Material:
        learn, validation = self.study.part("train"), self.study.part("validation")
        watched = learn.sample(training.WATCHED).contests()
        return training.material(learn.drills(), watched, validation.contests(), learn.lexicon)

    def fit(self, model: str | nn.Module) -> nn.Module:
        if not isinstance(model, nn.Module):
            _check(model)
        if model not in self.done:
            with one_thread(), torch.random.fork_rng(devices=[]), torch.enable_grad():
                torch.default_generator.manual_seed(self.seed)
                ranker: Any = self._new(model)
                ranker.curve = pd.DataFrame(
                    columns=["epoch", "loss", "train_mrr", "validation_mrr"]
                )
                if any(parameter.requires_grad for parameter in ranker.parameters()):
                    recipe = training.Recipe(**getattr(ranker, "recipe", {}) | self.recipe)
                    ranker.curve = training.train(ranker, self.material, recipe, self.seed)
            self.done[model] = ranker.eval()
        return self.done[model]

    def _new(self, model: str | nn.Module) -> nn.Module:
        match model:
            case nn.Module():
                return copy.deepcopy(model)
            case "cost":
                return rankers.Cost()
            case "semantic":
                return rankers.Semantic()
            case "s1_linear":
                return rankers.LinearSpeaker(self.fit("semantic"), self.fit("cost"))
            case "s1_nonlinear":
                return rankers.NonlinearSpeaker(self.fit("semantic"), self.fit("cost"))
            case "discriminative":
                return rankers.Discriminative()
            case "discriminative_grammar":
                return grammar.Twin(self.study.lexicon)
            case _ if model in BASELINES:
                return Rule(BASELINES[model])
            case _:
                without = model.removeprefix("without_") if model in ABLATIONS else ""
                world = self.study.part("train").sample(grammar.WORLD, self.seed).concepts()
                return grammar.GrammarSpeaker(self.study.lexicon, world, without)
