"""The methods that GloVe is compared with: a module and a rule for each."""
