#include "contender.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstring>
#include <iostream>
#include <sstream>

namespace bench {
namespace {

template <class T>
T element(const Argument& output, size_t index) {
  T value;
  std::memcpy(&value, &output.bytes[sizeof value * index], sizeof value);
  return value;
}

// Empty if the output is right.
std::string faultIn(const Argument& output) {
  bool isWide = output.kind == Argument::kDoubles;
  for (size_t i = 0; i < output.bytes.size() / output.elementBytes(); i++)
    if ((isWide ? element<long long>(output, i) : element<int>(output, i)) == -1)
      return "element " + std::to_string(i) + " was not written";
  for (const auto& [i, expected] : output.samples) {
    double found = isWide                             ? element<double>(output, i)
                   : output.kind == Argument::kFloats ? double(element<float>(output, i))
                                                      : element<int>(output, i);
    if (std::abs(found - expected.value) <= expected.tolerance) continue;
    std::ostringstream fault;
    fault.precision(9);
    fault << "element " << i << " is " << found << ", not " << expected.value << " within "
          << expected.tolerance;
    return fault.str();
  }
  return "";
}

std::string check(Backend& backend, Problem& problem) {
  std::vector<Argument>& arguments = problem.arguments;
  for (size_t i = 0; i < arguments.size(); i++) {
    if (!arguments[i].isOutput()) continue;
    char blank = arguments[i].kind == Argument::kCounters ? 0 : -1;
    std::fill(arguments[i].bytes.begin(), arguments[i].bytes.end(), blank);
    backend.upload(i);
  }
  backend.launch();
  backend.synchronize();
  for (size_t i = 0; i < arguments.size(); i++) {
    if (!arguments[i].isOutput()) continue;
    backend.download(i);
    if (std::string fault = faultIn(arguments[i]); !fault.empty())
      return "argument " + std::to_string(i) + ", " + fault;
  }
  return "ok";
}

double seconds(Backend& backend, const std::string& clock, int launches) {
  if (clock == "events") return backend.secondsBetweenEvents(launches);
  bool waitForEach = clock == "synchronous";
  if (!waitForEach && clock != "queued") throw std::runtime_error("unknown command " + clock);
  auto start = std::chrono::steady_clock::now();
  for (int left = launches; left > 0; left--) {
    backend.launch();
    if (waitForEach || left == 1) backend.synchronize();
  }
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void obey(Backend& backend, Problem& problem, const std::string& command, const std::string& rest) {
  if (command == "describe") {
    std::cout << backend.describe();
  } else if (command == "prepare") {
    size_t space = rest.find(' ');
    problem = makeProblem(rest.substr(0, space), std::stoi(rest.substr(space)));
    backend.prepare(problem);
    for (size_t i = 0; i < problem.arguments.size(); i++)
      if (problem.arguments[i].kind == Argument::kInput) backend.upload(i);
    std::cout << "ok";
  } else if (command == "work") {
    size_t bytes = 0;
    for (const Argument& each : problem.arguments) bytes += each.bytes.size();
    std::cout << bytes << " " << problem.operations;
  } else if (command == "spell") {
    backend.chooseSpelling(rest);
    std::cout << "ok";
  } else if (command == "check") {
    std::cout << check(backend, problem);
  } else {
    int launches = std::stoi(rest);
    std::cout << seconds(backend, command, launches) / launches;
  }
  std::cout << std::endl;
}

}  // namespace

int serve(Backend& backend) {
  Problem problem;
  try {
    for (std::string command, rest; std::cin >> command && std::getline(std::cin, rest);)
      obey(backend, problem, command, rest.erase(0, 1));
  } catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
  }
  return 0;
}

}  // namespace bench
