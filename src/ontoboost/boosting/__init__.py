"""Prediction dumps, Ontology Boosting and its tuning."""
