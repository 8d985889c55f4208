generations: 4
