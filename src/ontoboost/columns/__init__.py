"""Tables as NumPy columns, and the 64-bit keys that join them."""
