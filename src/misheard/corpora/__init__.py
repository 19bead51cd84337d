"""One reader per corpus format, each giving a manifest."""
