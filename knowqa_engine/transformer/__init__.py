"""Runs pretrained transformers: int8 in ONNX Runtime on a CPU, half precision in torch on CUDA."""
