"""Text normalisation, lexicons, vocabularies and grammars."""
