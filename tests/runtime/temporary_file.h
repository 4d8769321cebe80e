#pragma once

#include <stdlib.h>
#include <unistd.h>

#include <fstream>
#include <string>

struct TemporaryFile {
  explicit TemporaryFile(const std::string& contents = "") {
    close(mkstemp(path));
    std::ofstream(path) << contents;
  }
  ~TemporaryFile() { unlink(path); }

  char path[32] = "/tmp/anywarp-test-XXXXXX";
};
