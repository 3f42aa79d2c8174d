n in 2..2e5
tree on 1..n
