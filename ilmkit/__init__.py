"""Why do languages have the structure they have? See `ilmkit.ilm` and `ilmkit.rsa`."""
