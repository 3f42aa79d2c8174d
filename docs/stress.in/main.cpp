// The greatest sum of a stretch of an array. It has a fault.
#include <algorithm>
#include <iostream>

int main() {
    long long n, x, here = 0, best = 0;
    std::cin >> n;
    while (n-- > 0 && std::cin >> x) {
        here = std::max(here + x, x);
        best = std::max(best, here);
    }
    std::cout << best << '\n';
}
