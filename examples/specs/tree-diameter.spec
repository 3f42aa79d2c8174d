# CSES, Tree Diameter: a tree as a list of edges.
n in 1..2e5
tree on 1..n
