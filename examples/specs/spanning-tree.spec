# Baekjoon 1197, minimum spanning tree: a connected graph with weights.
v in 2..10000, e in v-1..100000
graph on 1..v with e edges connected multi weights -10^6..10^6
