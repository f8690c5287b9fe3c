"""Corpora, tokens, IOB tags, splits and network features."""
