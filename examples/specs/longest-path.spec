# AtCoder Educational DP Contest, G: a graph with no directed cycle.
n in 2..10^5, m in 1..min(10^5, n*(n-1)/2)
graph on 1..n with m edges directed acyclic
