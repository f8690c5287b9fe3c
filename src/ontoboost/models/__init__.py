"""The A1 and A2 taggers. Only the `fitting` package needs Keras."""
