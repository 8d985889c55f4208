# ilmkit report 2 examples/steep_zipf.yaml
# Whole meanings whose frequency falls faster than in the paper, with chains of the paper's size.
alpha: 1.5
alphas: [0, 1, 1.5, 3]
trials: 30
generations: 50
seed: 1
