"""A bot that makes the default move, in each language."""

SOURCES = {
    "bot.py": "def play(turn): return turn.default",
    "bot.js": """
require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const turn = JSON.parse(line);
  if (turn.type === "your_turn") console.log({ seat: turn.seat }, "\\n" + JSON.stringify({ move: turn.default }));
});
""",
    "Player.java": """
package course.bots;
import java.util.Scanner;
public class Player {
    static class Unused {}
    public static void main(String[] arguments) {
        for (Scanner input = new Scanner(System.in); input.hasNextLine(); ) {
            String[] parts = input.nextLine().split("\\"default\\":");
            if (parts.length > 1) System.out.println("{\\"move\\": " + parts[1].split(",")[0] + "}");
        }
    }
}
""",
    "bot.c": r"""
#include <stdio.h>
#include <string.h>
char line[1 << 16], buffer[999];
int n;
int main(void) {
    for (char *at; fgets(line, sizeof line, stdin);)
        if ((at = strstr(line, "\"default\":"))) {
            strcat(strcat(strcpy(buffer, "{\"move\": "), strtok(at + 10, ",")), "}");
            printf("%s\n", buffer); fflush(stdout);
        }
}
""",
    "bot.cpp": r"""
#include <iostream>
int main() {
    for (std::string line; std::getline(std::cin, line);)
        if (auto at = line.find("\"default\":"); at != line.npos)
            std::cout << "{\"move\": " << line.substr(at + 10, line.find(',', at) - at - 10) << "}" << std::endl;
}
""",
}
