// pass
import java.util.Scanner;

class Main {
    static int n;
    static boolean[][] friends;

    static int pairings(int taken) {
        int first = Integer.numberOfTrailingZeros(~taken);
        if (first == n) return 1;
        int total = 0;
        for (int other = first + 1; other < n; other++)
            if ((taken >> other & 1) == 0 && friends[first][other])
                total += pairings(taken | 1 << first | 1 << other);
        return total;
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        for (int cases = in.nextInt(); cases > 0; cases--) {
            n = in.nextInt();
            int m = in.nextInt();
            friends = new boolean[n][n];
            for (int i = 0; i < m; i++) {
                int a = in.nextInt(), b = in.nextInt();
                friends[a][b] = friends[b][a] = true;
            }
            System.out.println(pairings(0));
        }
    }
}
