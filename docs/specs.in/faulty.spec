n in 1..100
a[n] in 1..m
