"""The shipped Stanza models in ONNX Runtime: Stanza's parses, faster, and without the seconds that it takes to load."""
