# CSES, Minimum Euclidean Distance: points that all differ.
n in 2..2e5
repeat n:
    x in -10^9..10^9, y in -10^9..10^9
where distinct(x, y)
