# Baekjoon 4386, constellations: coordinates with decimals.
n in 1..100
repeat n:
    x in 0..1000 decimals 2, y in 0..1000 decimals 2
