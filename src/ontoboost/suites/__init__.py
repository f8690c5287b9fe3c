"""Generated test suites for concept recognisers (Groza and Verspoor 2014).

Nothing here shares code with a tagger's normalisation, or a suite would test nothing.
"""
