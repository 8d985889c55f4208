n_words: 200
