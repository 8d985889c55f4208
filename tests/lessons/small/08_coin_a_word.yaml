n_words: 100
