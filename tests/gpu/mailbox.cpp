// Runs both halves of the AMD mailbox on the host, with a thread for each wave.
#include "devices/amd/mailbox.h"

#include <string>
#include <thread>
#include <vector>

#include "amd_services/mailbox.cpp"

static Mailbox mailbox;

int main() {
  char word[] = "gone", unended[] = {'a', 'b', 'c'};
  struct {
    int width, number;
    const char *word, *unended;
    int precision;
    const char* again;
    double real;
    char letter;
    long long large;
  } mixed = {4, -7, word, unended, 3, unended, 2.5, 'x', 1ll << 40};
  int taken =
      __anywarp_post(&mailbox, "%*d %s %.2s %.*s 100%% %.1f %c %lld\n", (char*)&mixed, false);
  word[0] = 'X';
  deliver(mailbox);
  printf("taken %d\n", taken);

  std::string padding(1000, '.');
  auto post = [&](long thread, long number) {
    struct {
      long thread, number;
      const char* padding;
    } line = {thread, number, padding.c_str()};
    __anywarp_post(&mailbox, "%ld %ld %s\n", (char*)&line, false);
  };
  // Together the rounds go round the ring, and the last overflows it.
  for (int round = 0; round < 3; round++) {
    std::vector<std::thread> waves;
    for (int thread = 0; thread < 4; thread++)
      waves.emplace_back([&, thread] {
        for (int i = 0; i < 1000; i++) post(thread, 1000 * round + i);
      });
    deliver(mailbox);
    for (auto& each : waves) each.join();
    deliver(mailbox);
  }
  printf("lost %u\n", mailbox.lost);
  for (int i = 0; i < 9000; i++) post(4, i);
  deliver(mailbox);
  printf("lost %u\n", mailbox.lost);
}
