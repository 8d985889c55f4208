bits: 6
trials: 2
generations: 4
