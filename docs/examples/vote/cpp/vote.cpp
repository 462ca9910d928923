// Read names until the input ends. Print each with its votes, in alphabetical order, and then the winner.
// Of those with the most votes, the first in the alphabet wins.
#include <iostream>
#include <map>
#include <string>

int main() {
    std::map<std::string, int> votes;
    for (std::string name; std::cin >> name;) votes[name]++;
    std::string winner = "nobody";
    int most = 0;
    for (const auto &[name, count] : votes) {
        std::cout << name << ": " << count << "\n";
        if (count > most) {
            most = count;
            winner = name;
        }
    }
    std::cout << "Winner: " << winner << "\n";
}
