"""The engine over HTTP: the API, its client, the admin page and the queue worker."""
