"""The training loop."""

import hashlib
import logging
import math
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import keras
import numpy as np
from numpy.typing import NDArray

from ontoboost.data.features import UNKNOWN, Batch, Encoder, Vocabulary, batches_by_length
from ontoboost.data.iob import OUTSIDE
from ontoboost.data.sentence import Sentence
from ontoboost.errors import OntoboostError
from ontoboost.metrics.tokens import TokenScores, score_tokens
from ontoboost.models.config import Config, Training
from ontoboost.models.fitting.checkpoint import read_checkpoint, write_checkpoint
from ontoboost.models.fitting.losses import TagLoss
from ontoboost.models.fitting.network import build_network
from ontoboost.models.history import Epoch, best_epoch
from ontoboost.models.targets import smoothed_targets
from ontoboost.ontology import Ontology
from ontoboost.progress import track

# Bounds the memory of a batch of very long sentences, by giving it fewer of them.
_MAX_TOKENS_A_SENTENCE = 150
_WARM_UP = 0.03

log = logging.getLogger(__name__)

Rows = NDArray[np.int64]


def learning_rate(settings: Training, step: int, progress: float) -> float:
    """The rate of update number `step`, from 0, at `progress` through all epochs."""
    if settings.schedule == "linear":
        return settings.learning_rate * min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))
    return settings.learning_rate * 0.1 ** sum(step >= drop for drop in settings.drop_steps)


class Trainer:
    """Fits a network on `train`. The vocabulary, the tags and their counts come from there."""

    def __init__(self, config: Config, train: Sequence[Sentence], ontology: Ontology) -> None:
        self.config, self.ontology = config, ontology
        self.vocabulary = Vocabulary.fit(
            train, config.network.min_word_count, config.network.word_characters
        )
        self.encoder = Encoder(self.vocabulary)
        self.encoded = self.encoder.encode(train)
        counts = Counter(tag for sentence in train for tag in sentence.tags)
        self.counts = {tag: counts[tag] for tag in [OUTSIDE, *sorted(counts.keys() - {OUTSIDE})]}
        self.tags = list(self.counts)
        ids = {tag: id for id, tag in enumerate(self.tags)}
        self.gold = np.array([ids[tag] for s in train for tag in s.tags], np.int32)
        self._tagged = np.maximum.reduceat(self.gold, self.encoded.bounds[:-1]) > 0

        settings = config.training
        keras.utils.set_random_seed(settings.seed)
        self.network = build_network(config, self.vocabulary, len(self.tags))
        # Starting from the tags' frequencies saves the updates that would only learn them.
        prior = np.array(list(self.counts.values())) + 1
        self.network.get_layer("logits").bias.assign(np.log(prior / prior.sum()))
        optimizer = keras.optimizers.AdamW(
            settings.learning_rate,
            weight_decay=settings.weight_decay,
        )
        optimizer.exclude_from_weight_decay(var_names=["bias"])
        optimizer.build(self.network.trainable_variables)
        loss = TagLoss(
            config.loss, smoothed_targets(self.tags, ontology, config.loss.jaccard_weight)
        )
        self.network.compile(optimizer, loss, jit_compile=keras.backend.backend() == "jax")

    def fit(self, dev: Sequence[Sentence], checkpoint: Path) -> list[Epoch]:
        """Train, or resume from `checkpoint`, and leave the network at its best epoch on `dev`."""
        settings = self.config.training
        variables = [*self.network.variables, *self.network.optimizer.variables]
        fingerprint = self._fingerprint(dev)
        history: list[Epoch] = []
        best = self.network.get_weights()
        if checkpoint.exists():
            history, state = read_checkpoint(checkpoint, fingerprint, [*best, *variables])
            best = state[: len(best)]
            for variable, value in zip(variables, state[len(best) :], strict=True):
                variable.assign(value)
            log.info("Resuming after epoch %d, from %s", len(history), checkpoint)
        while (done := len(history)) < settings.epochs:
            if done - best_epoch(history) >= settings.patience:
                log.info("Stopping early: no gain on dev in %d epochs", settings.patience)
                break
            began = time.perf_counter()
            loss = self.run_epoch(done)
            scores = self.score(dev)
            history.append(
                Epoch(
                    loss=loss,
                    dev_f1=scores.f1,
                    dev_similarity=scores.similarity,
                    seconds=time.perf_counter() - began,
                )
            )
            if best_epoch(history) == len(history):
                best = self.network.get_weights()
            state = [*best, *map(keras.ops.convert_to_numpy, variables)]
            write_checkpoint(checkpoint, fingerprint, history, state)
            log.info(
                "Epoch %d/%d: loss %.4f, dev F1 %.3f, dev similarity %.3f, %.0f s",
                *(done + 1, settings.epochs, loss, scores.f1, scores.similarity),
                history[-1].seconds,
            )
        self.network.set_weights(best)
        return history

    def run_epoch(self, epoch: int) -> float:
        """Return the mean loss. An epoch's randomness depends on its number and the seed alone."""
        settings, optimizer = self.config.training, self.network.optimizer
        random = np.random.default_rng([settings.seed, epoch])
        batches = self.draw_batches(random)
        first_step = int(keras.ops.convert_to_numpy(optimizer.iterations))
        # One divisor for all batches gives every token the same weight, in any length of sentence.
        tokens_a_batch = np.mean([self.encoded.lengths[rows].sum() for rows in batches])
        total = 0.0
        for step, rows in enumerate(track(batches, f"Epoch {epoch + 1}")):
            progress = (epoch + (step + 0.5) / len(batches)) / settings.epochs
            optimizer.learning_rate = learning_rate(settings, first_step + step, progress)
            tokens, mask = self.encoded.grid(rows)
            batch = self.encoded.batch(tokens, mask)
            dropped = random.random(mask.shape) < self.config.network.word_dropout
            batch["words"][dropped] = UNKNOWN
            total += self.update(batch, self.gold[tokens], mask / tokens_a_batch)
            if not math.isfinite(total):
                raise OntoboostError("Training diverged. Lower training.learning_rate.")
        return total / len(batches)

    def draw_batches(self, random: np.random.Generator) -> list[Rows]:
        """All sentences with a mention and a fresh share of the others, bucketed by length."""
        settings = self.config.training
        drawn = self._tagged | (random.random(len(self._tagged)) < settings.untagged_share)
        batches = batches_by_length(
            self.encoded.lengths,
            random.permutation(np.flatnonzero(drawn)),
            settings.batch_size,
            settings.batch_size * _MAX_TOKENS_A_SENTENCE,
        )
        return [batches[place] for place in random.permutation(len(batches))]

    def update(self, batch: Batch, gold: NDArray[np.int32], weights: NDArray[Any]) -> float:
        """One step of the optimiser. Padding has the weight 0."""
        inputs = self._inputs(batch)
        return float(self.network.train_on_batch(inputs, gold, weights.astype(np.float32)))

    def logits(self, batch: Batch) -> NDArray[np.float32]:
        return np.asarray(self.network.predict_on_batch(self._inputs(batch)))

    def score(self, sentences: Sequence[Sentence]) -> TokenScores:
        encoded = self.encoder.encode(sentences)
        predicted = np.zeros(len(encoded.forms), np.int64)
        for rows in batches_by_length(encoded.lengths, np.arange(len(sentences)), 256, 4096):
            tokens, mask = encoded.grid(rows)
            predicted[tokens[mask]] = self.logits(encoded.batch(tokens, mask)).argmax(-1)[mask]
        gold = (tag for sentence in sentences for tag in sentence.tags)
        return score_tokens(gold, (self.tags[id] for id in predicted), self.ontology)

    def _inputs(self, batch: Batch) -> Batch:
        return {name: batch[name] for name in self.network.input}

    def _fingerprint(self, dev: Sequence[Sentence]) -> str:
        parents = [sorted(self.ontology.subsumers(tag[2:])) for tag in self.tags]
        digest = hashlib.sha256(repr((self.config, self.vocabulary, parents, dev)).encode())
        for array in (self.gold, *vars(self.encoded).values()):
            digest.update(array.tobytes())
        return digest.hexdigest()
