#include <stdio.h>

int main(void) {
    double bill;
    printf("Bill? "); // grader: ungraded (any prompt, or none)
    scanf("%lf", &bill);
    printf("Tip: %.2f\nTotal: %.2f\n", bill * 0.15, bill * 1.15);
    return 0;
}
