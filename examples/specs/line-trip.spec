# Codeforces 1901A, Line Trip: several cases, each with an increasing array.
cases 1..1000
n in 1..50, x in 2..100
a[n] in 1..x-1 increasing
