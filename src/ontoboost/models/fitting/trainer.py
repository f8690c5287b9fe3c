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

from ontoboost.data.features import (
    UNKNOWN,
    Batch,
    Encoded,
    Encoder,
    Ids,
    Outside,
    Vocabulary,
    batches_by_length,
)
from ontoboost.data.iob import OUTSIDE
from ontoboost.data.sentence import Sentence
from ontoboost.errors import OntoboostError
from ontoboost.metrics.tokens import TokenScores, score_tokens
from ontoboost.models.config import Config, Training
from ontoboost.models.fitting.checkpoint import read_checkpoint, write_checkpoint
from ontoboost.models.fitting.losses import TagLoss
from ontoboost.models.fitting.network import build_network
from ontoboost.models.fitting.shapes import pad_spellings, padded_shape
from ontoboost.models.history import Epoch, best_epoch
from ontoboost.models.targets import class_weights, smoothed_targets
from ontoboost.ontology import Ontology
from ontoboost.progress import track

# Bounds the memory of a batch of very long sentences, by giving it fewer of them.
_MAX_TOKENS_A_SENTENCE = 150
_WARM_UP = 0.03
# The sentences whose vectors give each dimension's mean and spread.
_SAMPLE = 500

log = logging.getLogger(__name__)

Rows = NDArray[np.int64]


def learning_rate(settings: Training, step: int, progress: float) -> float:
    """The rate of update number `step`, from 0, at `progress` through all epochs."""
    if settings.schedule == "linear":
        return settings.learning_rate * min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))
    return settings.learning_rate * 0.1 ** sum(step >= drop for drop in settings.drop_steps)


class Trainer:
    """Fits a network on `train`. The vocabulary, the tags and their counts come from there."""

    def __init__(
        self,
        config: Config,
        train: Sequence[Sentence],
        ontology: Ontology,
        outside: Outside | None = None,
    ) -> None:
        self.config, self.ontology = config, ontology
        self.vocabulary = Vocabulary.fit(
            train, config.network.min_word_count, config.network.word_characters
        )
        self.encoder = Encoder(self.vocabulary, outside)
        self.encoded = self.encoder.encode(train)
        counts = Counter(tag for sentence in train for tag in sentence.tags)
        self.counts = {tag: counts[tag] for tag in [OUTSIDE, *sorted(counts.keys() - {OUTSIDE})]}
        self.tags = list(self.counts)
        ids = {tag: id for id, tag in enumerate(self.tags)}
        self.gold = np.array([ids[tag] for s in train for tag in s.tags], np.int32)
        self._tagged = np.maximum.reduceat(self.gold, self.encoded.bounds[:-1]) > 0

        settings = config.training
        keras.utils.set_random_seed(settings.seed)
        self._weights = class_weights(list(self.counts.values()), config.loss.class_weighting)
        self.few_shapes = keras.backend.backend() == "jax"
        self.network = self._build(config)
        if vectors := self.encoded.vectors:
            sample = np.concatenate(vectors[:: len(vectors) // _SAMPLE + 1], dtype=np.float32)
            mix, spread = self.network.get_layer("mix"), sample.std(axis=0)
            mix.centre.assign(sample.mean(axis=0))
            mix.spread.assign(np.maximum(spread, max(0.1 * spread.mean(), 1e-3)))
        # Starting from the tags' frequencies saves the updates that would only learn them.
        prior = np.array(list(self.counts.values())) + 1
        self.network.get_layer("logits").bias.assign(np.log(prior / prior.sum()))
        optimizer = keras.optimizers.AdamW(
            settings.learning_rate,
            weight_decay=settings.weight_decay,
        )
        optimizer.exclude_from_weight_decay(var_names=["bias", "shares", "scale"])
        loss = TagLoss(
            config.loss, smoothed_targets(self.tags, ontology, config.loss.jaccard_weight)
        )
        self.network.compile(optimizer, loss, jit_compile=self.few_shapes)
        # Under float16, compiling wraps the optimiser in one that scales the loss.
        self.network.optimizer.build(self.network.trainable_variables)

    def _build(self, config: Config) -> keras.Model:
        shape = self.encoded.vectors[0].shape[1:] if self.encoded.vectors else None
        return build_network(config, self.vocabulary, len(self.tags), shape)

    def fit(self, dev: Sequence[Sentence], checkpoint: Path) -> list[Epoch]:
        """Train, or resume from `checkpoint`, and leave the network at its best epoch on `dev`.

        It is then in full precision, as it is saved.
        """
        settings = self.config.training
        variables = [*self.network.variables, *self.network.optimizer.variables]
        fingerprint = self._fingerprint(dev)
        held_out = self.encoder.encode(dev)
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
            scores = self.score(dev, held_out)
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
        if settings.precision != "float32":
            full = settings.model_copy(update={"precision": "float32"})
            self.network = self._build(self.config.model_copy(update={"training": full}))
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
            batch, tokens, real = self.feed(self.encoded, rows)
            dropped = random.random(real.shape) < self.config.network.word_dropout
            batch["words"][dropped] = UNKNOWN
            gold = self.gold[tokens]
            total += self.update(batch, gold, real * self._weights[gold] / tokens_a_batch)
            if not math.isfinite(total):
                raise OntoboostError("Training diverged. Lower training.learning_rate.")
        return total / len(batches)

    def draw_batches(self, random: np.random.Generator) -> list[Rows]:
        """All sentences with a mention and a fresh share of the others, bucketed by length."""
        settings = self.config.training
        drawn = self._tagged | (random.random(len(self._tagged)) < settings.untagged_share)
        order = random.permutation(np.flatnonzero(drawn))
        batches = batches_by_length(self.encoded.lengths, order, *self._batch_limits)
        return [batches[place] for place in random.permutation(len(batches))]

    @property
    def _batch_limits(self) -> tuple[int, int]:
        size = self.config.training.batch_size
        return size, size * _MAX_TOKENS_A_SENTENCE

    def feed(self, encoded: Encoded, rows: Rows) -> tuple[Batch, Ids, NDArray[np.bool_]]:
        """The batch of some sentences, the token in each cell, and the cells that count."""
        if not self.few_shapes:
            tokens, mask = encoded.grid(rows)
            return encoded.batch(tokens, mask), tokens, mask
        height, width = padded_shape(encoded.lengths[rows].max(), *self._batch_limits)
        tokens, mask = encoded.grid(np.resize(rows, height), width)
        batch = pad_spellings(encoded.batch(tokens, mask), self.config.network.word_characters)
        return batch, tokens, mask & (np.arange(height) < len(rows))[:, None]

    def update(self, batch: Batch, gold: NDArray[np.int32], weights: NDArray[Any]) -> float:
        """One step of the optimiser. Padding has the weight 0."""
        inputs = self._inputs(batch)
        return float(self.network.train_on_batch(inputs, gold, weights.astype(np.float32)))

    def logits(self, batch: Batch) -> NDArray[np.float32]:
        return np.asarray(self.network.predict_on_batch(self._inputs(batch)))

    def score(self, sentences: Sequence[Sentence], encoded: Encoded) -> TokenScores:
        predicted = np.zeros(len(encoded.forms), np.int64)
        for rows in batches_by_length(
            encoded.lengths, np.arange(len(sentences)), *self._batch_limits
        ):
            batch, tokens, real = self.feed(encoded, rows)
            predicted[tokens[real]] = self.logits(batch).argmax(-1)[real]
        gold = (tag for sentence in sentences for tag in sentence.tags)
        return score_tokens(gold, (self.tags[id] for id in predicted), self.ontology)

    def _inputs(self, batch: Batch) -> Batch:
        return {name: batch[name] for name in self.network.input}

    def _fingerprint(self, dev: Sequence[Sentence]) -> str:
        parents = [sorted(self.ontology.subsumers(tag[2:])) for tag in self.tags]
        # What the outside files hold counts, and not where they are.
        settings = self.config.model_dump(exclude={"encoder", "lexicons"})
        digest = hashlib.sha256(repr((settings, self.vocabulary, parents, dev)).encode())
        for array in (self.gold, *vars(self.encoded).values(), *(self.encoded.vectors or ())[:1]):
            digest.update(array.tobytes() if isinstance(array, np.ndarray) else b"")
        return digest.hexdigest()
