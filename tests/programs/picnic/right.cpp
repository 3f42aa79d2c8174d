// pass
#include <cstdio>
#include <cstring>

int n;
bool friends[10][10], taken[10];

int pairings() {
    int first = 0;
    while (first < n && taken[first]) first++;
    if (first == n) return 1;
    int total = 0;
    for (int other = first + 1; other < n; other++) {
        if (taken[other] || !friends[first][other]) continue;
        taken[first] = taken[other] = true;
        total += pairings();
        taken[first] = taken[other] = false;
    }
    return total;
}

int main() {
    int cases, m, a, b;
    if (std::scanf("%d", &cases) != 1) return 1;
    while (cases-- > 0 && std::scanf("%d %d", &n, &m) == 2) {
        std::memset(friends, 0, sizeof friends);
        std::memset(taken, 0, sizeof taken);
        while (m-- > 0 && std::scanf("%d %d", &a, &b) == 2) friends[a][b] = friends[b][a] = true;
        std::printf("%d\n", pairings());
    }
}
