"""One module for each family of features: pairs in, named columns out."""
