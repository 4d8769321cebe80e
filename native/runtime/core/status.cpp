#include "core/status.h"

#include <cxxabi.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <utility>

#include "core/checking.h"

namespace anywarp {
namespace {

thread_local bool errorsAreNotes = false;

std::mutex lastErrorMutex;
std::string& lastErrorText = *new std::string;

void say(const char* severity, std::string_view message) {
  if (severity == std::string_view("error")) {
    std::lock_guard lock(lastErrorMutex);
    lastErrorText = message;
  }
  fprintf(stderr, "anywarp: %s: %.*s\n", severity, int(message.size()), message.data());
}

}  // namespace

void reportError(std::string_view message) {
  errorsAreNotes ? debug(1, message) : say("error", message);
  if (errorObserver && !errorsAreNotes) errorObserver(message);
}

void demoteErrorsOnThisThread() { errorsAreNotes = true; }
void warn(std::string_view message) { say("warning", message); }

void debug(int level, std::string_view message) {
  static const int wanted = atoi(setting("ANYWARP_DEBUG").c_str());
  if (wanted >= level) say("note", message);
}

std::string takeLastErrorText() {
  std::lock_guard lock(lastErrorMutex);
  return std::exchange(lastErrorText, {});
}

std::string setting(const char* name) {
  const char* value = getenv(name);
  return value ? value : "";
}

long numericSetting(const char* name, long otherwise, long least, long most) {
  std::string text = setting(name);
  if (text.empty()) return otherwise;
  char* end;
  long value = strtol(text.c_str(), &end, 10);
  if (*end || value < least || value > most)
    fail(cudaErrorInitializationError, std::string(name) + " is '" + text +
                                           "', but must be a number from " + std::to_string(least) +
                                           " to " + std::to_string(most));
  return value;
}

std::string demangle(const std::string& symbol) {
  if (symbol.compare(0, 2, "_Z") != 0) return symbol;
  std::unique_ptr<char, void (*)(void*)> plain(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), free);
  return plain ? plain.get() : symbol;
}

}  // namespace anywarp
