"""A bidirectional GRU that takes its mask as an input, and is quick on a CPU."""

from typing import Any

import keras
from keras import layers, ops

from ontoboost.models.fitting.devices import has_gpu

# Added to the update gate at padding, where it makes the gate 1 and so keeps the state.
_HOLD = 1e4


class BiGRU(layers.Layer):
    """Two Keras GRUs over right-padded sequences. `real` marks the steps that are not padding.

    With a GPU, or another backend than TensorFlow, Keras runs them, through cuDNN where it can.
    On a CPU, Keras's TensorFlow loop slices the gates apart at every step, so there the weights go
    through `_scan`.
    """

    def __init__(self, units: int, dropout: float, *, sequences: bool, name: str) -> None:
        super().__init__(name=name)
        self.units, self.sequences = units, sequences
        self.directions = [
            layers.GRU(units, return_sequences=sequences, go_backwards=backwards)
            for backwards in (False, True)
        ]
        for gru in self.directions:
            gru.supports_masking = True  # else Keras warns that the mask goes no further
        self.dropout = layers.SpatialDropout1D(dropout)
        self.own_loop = keras.backend.backend() == "tensorflow" and not has_gpu()

    def build(self, inputs_shape: tuple[int | None, ...]) -> None:
        for gru in self.directions:
            gru.build(inputs_shape)

    def compute_output_shape(self, inputs_shape: tuple[int | None, ...]) -> tuple[int | None, ...]:
        return (*inputs_shape[: 2 if self.sequences else 1], 2 * self.units)

    def call(self, inputs: Any, real: Any, training: bool = False) -> Any:
        outputs = []
        for gru in self.directions:
            dropped = self.dropout(inputs, training=training)
            output = self._scan(gru, dropped, real) if self.own_loop else gru(dropped, mask=real)
            outputs.append(ops.flip(output, 1) if self.sequences and gru.go_backwards else output)
        return ops.concatenate(outputs, axis=-1)

    def _scan(self, gru: layers.GRU, inputs: Any, real: Any) -> Any:
        """What `gru(inputs, mask=real)` gives, with the input's projections outside the loop."""
        inputs = ops.transpose(inputs, (1, 0, 2))
        hold = _HOLD * (1 - ops.cast(ops.transpose(real), inputs.dtype))[:, :, None]
        if gru.go_backwards:
            inputs, hold = ops.flip(inputs, 0), ops.flip(hold, 0)
        steps, rows, width = ops.shape(inputs)
        flat = ops.reshape(inputs, (-1, width))
        kernels = ops.split(gru.cell.kernel, 3, axis=1)
        from_update, from_reset, from_new = ops.split(gru.cell.recurrent_kernel, 3, axis=1)
        bias, state_bias = ops.unstack(ops.reshape(gru.cell.bias, (2, 3, self.units)))
        biases, new_bias = (
            (bias[0] + state_bias[0], bias[1] + state_bias[1], bias[2]),
            state_bias[2],
        )
        gates = [
            ops.reshape(ops.matmul(flat, kernel) + offset, (steps, rows, self.units))
            for kernel, offset in zip(kernels, biases, strict=True)
        ]

        def step(state: Any, projected: Any) -> tuple[Any, Any]:
            projected = ops.unstack(projected, 3)
            update = ops.sigmoid(projected[0] + ops.matmul(state, from_update))
            reset = ops.sigmoid(projected[1] + ops.matmul(state, from_reset))
            new = ops.tanh(projected[2] + reset * (ops.matmul(state, from_new) + new_bias))
            state = new + update * (state - new)
            return state, state

        start = ops.zeros((rows, self.units), inputs.dtype)
        last, states = ops.scan(step, start, ops.stack([gates[0] + hold, *gates[1:]], axis=1))
        return ops.transpose(states, (1, 0, 2)) if self.sequences else last
