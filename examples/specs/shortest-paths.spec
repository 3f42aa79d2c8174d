# Baekjoon 1753, shortest paths: a directed graph that may repeat an edge.
v in 1..20000, e in 1..300000
start in 1..v
graph on 1..v with e edges directed multi weights 1..10
