# CSES, Dynamic Range Sum Queries: two kinds of query.
n in 1..2e5, q in 1..2e5
x[n] in 1..10^9
repeat q:
    one of:
        1, k in 1..n, u in 1..10^9
        2, a in 1..n, b in a..n
