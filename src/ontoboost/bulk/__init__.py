"""Tagging many files: in chunks, on several cores or machines, into shards that last."""
