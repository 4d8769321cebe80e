#include "devices/cpu/check/findings.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <deque>
#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>

#include "core/status.h"

namespace anywarp::cpu::check {
namespace {

struct Entry {
  Finding finding;
  size_t number;
  Tally count{0};
};

struct Findings {
  std::mutex mutex;
  std::deque<Entry> entries;
  std::map<std::string, Entry*> byKey;
  std::string reportPath = setting("ANYWARP_CHECK_REPORT");
};

Findings& all() {
  static Findings& instance = *new Findings;
  return instance;
}

std::string sourceLine(const Place& place) {
  std::error_code ignored;
  if (!place.line || !std::filesystem::is_regular_file(place.file, ignored)) return "";
  std::ifstream file(place.file);
  std::string text;
  for (unsigned line = 0; line < place.line; line++)
    if (!std::getline(file, text)) return "";
  text.erase(text.find_last_not_of(" \t\r") + 1);
  return text.erase(0, text.find_first_not_of(" \t"));
}

std::string spell(const Place& place) {
  std::error_code ignored;
  std::string here = std::filesystem::current_path(ignored).string() + "/", file = place.file;
  if (here.size() > 1 && file.compare(0, here.size(), here) == 0) file.erase(0, here.size());
  return place.line ? file + ":" + std::to_string(place.line) : file;
}

std::string excerpt(const Place& place) {
  std::string text = sourceLine(place);
  return text.empty() ? "" : "      " + std::to_string(place.line) + " | " + text + "\n";
}

std::string who(const Party& party) {
  return party.block.empty() ? "" : "block " + party.block + ", thread " + party.thread;
}

std::string headline(const Finding& finding) {
  return (finding.at.place.file.empty() ? "" : spell(finding.at.place) + ": ") + finding.message;
}

std::string asText(const Finding& finding) {
  std::string text = finding.isError() ? "anywarp: error: " : "anywarp: note: ";
  text += headline(finding) + "\n" + excerpt(finding.at.place);
  if (!finding.kernel.empty())
    text += "  in the kernel " + finding.kernel + ", " + who(finding.at) + "\n";
  if (!finding.memory.empty()) text += "  " + finding.memory + "\n";
  for (const Party& party : finding.related) {
    text += "  " + party.role + (party.place.file.empty() ? "" : " at " + spell(party.place));
    text += (party.block.empty() ? "" : " by " + who(party)) + "\n" + excerpt(party.place);
  }
  return text;
}

std::string quoted(const std::string& text) {
  if (text.empty()) return "null";
  std::string out = "\"";
  for (unsigned char letter : text) {
    char escaped[8];
    snprintf(escaped, sizeof escaped, "\\u%04x", letter);
    letter < ' ' || letter == '"' || letter == '\\' ? out += escaped : out += letter;
  }
  return out + '"';
}

std::string jsonFields(const Party& party) {
  auto orNull = [](const std::string& text) { return text.empty() ? "null" : text; };
  return "\"file\":" + quoted(party.place.file) +
         ",\"line\":" + (party.place.line ? std::to_string(party.place.line) : "null") +
         ",\"source\":" + quoted(sourceLine(party.place)) + ",\"block\":" + orNull(party.block) +
         ",\"thread\":" + orNull(party.thread);
}

// A finding is written when it is made, in case the program dies, and at exit with its count.
void appendToReport(const Entry& entry) {
  if (all().reportPath.empty()) return;
  const Finding& finding = entry.finding;
  std::string related;
  for (const Party& party : finding.related)
    related += (related.empty() ? "{\"role\":" : ",{\"role\":") + quoted(party.role) + "," +
               jsonFields(party) + "}";
  std::string line = "{\"id\":\"" + std::to_string(getpid()) + "." + std::to_string(entry.number) +
                     "\",\"kind\":" + quoted(finding.kind) +
                     ",\"severity\":" + quoted(finding.isError() ? "error" : "note") +
                     ",\"message\":" + quoted(finding.message) + "," + jsonFields(finding.at) +
                     ",\"kernel\":" + quoted(finding.kernel) +
                     ",\"memory\":" + quoted(finding.memory) + ",\"related\":[" + related +
                     "],\"count\":" + std::to_string(std::max<uint64_t>(entry.count, 1)) + "}\n";
  int file = open(all().reportPath.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (file < 0 || write(file, line.data(), line.size()) != ssize_t(line.size())) {
    warn("cannot write to " + all().reportPath + ": " + strerror(errno));
    all().reportPath.clear();
  }
  if (file >= 0) close(file);
}

// A race is the same whichever of its two accesses came first.
std::string foldingKey(const Finding& finding) {
  bool isPair = finding.kind.find("race") != std::string::npos || finding.kind == "lock-step";
  if (!isPair) return finding.kind + headline(finding);
  std::string first = spell(finding.at.place), second = spell(finding.related[0].place);
  return finding.kind + std::min(first, second) + " " + std::max(first, second);
}

}  // namespace

std::string counted(uint64_t count, const std::string& noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

Tally& submit(Finding finding, bool prints) {
  std::lock_guard lock(all().mutex);
  Entry*& entry = all().byKey[foldingKey(finding)];
  if (entry) return entry->count;
  entry = &all().entries.emplace_back();
  entry->finding = std::move(finding);
  entry->number = all().entries.size();
  if (prints) fputs(asText(entry->finding).c_str(), stderr);
  appendToReport(*entry);
  return entry->count;
}

bool concludeFindings() {
  std::lock_guard lock(all().mutex);
  size_t errors = 0;
  std::string rows;
  for (const Entry& entry : all().entries) {
    if (entry.count > 1) appendToReport(entry);
    if (!entry.finding.isError()) continue;
    errors++;
    rows += "  " + headline(entry.finding) + " (" + counted(entry.count, "time") + ")\n";
  }
  if (errors)
    fprintf(stderr, "anywarp: note: the check found %s:\n%s", counted(errors, "error").c_str(),
            rows.c_str());
  return errors && all().reportPath.empty();
}

}  // namespace anywarp::cpu::check
