# After Codeforces 1399C, Boats Competition, with a limit on all cases together.
cases t in 1..1000 where sum(n) <= 2e5
n in 1..2e5
w[n] in 1..n
