"""The grounded tagger: candidates from an ontology and from training, and a scorer over them.

text -> words -> search (index) -> features -> sieve -> support -> judge -> mentions
"""
