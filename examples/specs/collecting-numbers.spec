# CSES, Collecting Numbers: a permutation.
n in 1..2e5
x[n] permutation
