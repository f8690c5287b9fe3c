"""The steps of `ontoboost reproduce`."""
