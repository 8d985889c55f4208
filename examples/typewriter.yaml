# ilmkit report 5 examples/typewriter.yaml
# Follow another word among its rivals, through a narrower gate.
word: typewriter
k: 32
n_words: 3000
seed: 1
