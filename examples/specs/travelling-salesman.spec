# Baekjoon 2098, with every road present and as long each way: a symmetric matrix.
n in 2..16
cost[n][n] in 1..10^6 symmetric
