// wrong answer: every order is counted, in 16 bits, then divided by a factorial.
#include <cstdio>
#include <cstring>

int n;
bool friends[10][10], taken[10];

unsigned short orders(int left) {
    unsigned short total = left == 0;
    for (int a = 0; a < n; a++)
        for (int b = a + 1; b < n && !taken[a]; b++) {
            if (taken[b] || !friends[a][b]) continue;
            taken[a] = taken[b] = true;
            total += orders(left - 2);
            taken[a] = taken[b] = false;
        }
    return total;
}

int factorial(int k) { return k < 2 ? 1 : k * factorial(k - 1); }

int main() {
    int cases, m, a, b;
    if (std::scanf("%d", &cases) != 1) return 1;
    while (cases-- > 0 && std::scanf("%d %d", &n, &m) == 2) {
        std::memset(friends, 0, sizeof friends);
        std::memset(taken, 0, sizeof taken);
        while (m-- > 0 && std::scanf("%d %d", &a, &b) == 2) friends[a][b] = friends[b][a] = true;
        std::printf("%d\n", orders(n) / factorial(n / 2));
    }
}
