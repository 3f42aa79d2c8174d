# CSES, Edit Distance: two strings whose lengths are not given.
s[1..5000] of "A-Z"
t[1..5000] of "A-Z"
