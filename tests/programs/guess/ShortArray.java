// crash: there are n + 1 prefix sums, and room for 10.
import java.util.Scanner;

class Main {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int n = in.nextInt(), at = 0;
        String signs = in.next();
        // Each prefix sum becomes the number of smaller ones.
        int[] smaller = new int[10];
        for (int i = 0; i < n; i++)
            for (int j = i + 1; j <= n; j++) {
                char sign = signs.charAt(at++);
                if (sign == '+') smaller[j]++;
                else if (sign == '-') smaller[i]++;
            }
        for (int i = 0; i < n; i++) System.out.println(smaller[i + 1] - smaller[i]);
    }
}
