description: The cosine of all-MiniLM-L6-v2, as sentence-transformers gives it, for comparison
features:
  - encoder_cosine: {base: all-MiniLM-L6-v2}
model: {type: mean}   # five times the cosine
test: [sts2016/*]
