"""Transformer encoders: scoring on onnxruntime, and fine-tuning in `training`, which alone needs PyTorch."""
