"""Fine-tuning with PyTorch. Nothing that scores imports this package."""
