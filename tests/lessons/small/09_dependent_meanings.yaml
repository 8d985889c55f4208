bits: 10
trials: 3
generations: 5
