n in 1..3
p[n] permutation
