"""The browser pages for listening tests and for recording."""
