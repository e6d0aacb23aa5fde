"""From text to sentences, terms and Universal Dependencies parses."""
