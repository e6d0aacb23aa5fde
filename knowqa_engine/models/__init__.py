"""Loads and runs models. Transformers are int8 in ONNX Runtime on a CPU, half precision in torch on CUDA."""
