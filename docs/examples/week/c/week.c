/* Read the temperatures of up to seven days. Print their mean, and the first of the warmest days. */
#include <stdio.h>

int main(void) {
    int degrees[7], days, sum = 0, warmest = 0;
    printf("How many days? ");
    scanf("%d", &days);
    if (days < 1 || days > 7) {
        printf("A week has 1 to 7 days.\n");
        return 0;
    }
    for (int day = 0; day < days; day++) {
        scanf("%d", &degrees[day]);
        sum += degrees[day];
        if (degrees[day] > degrees[warmest]) warmest = day;
    }
    printf("Mean: %.1f\n", (double) sum / days);
    printf("Warmest: day %d\n", warmest + 1);
    return 0;
}
