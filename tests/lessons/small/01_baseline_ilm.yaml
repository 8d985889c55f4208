bits: 8
trials: 3
generations: 6
