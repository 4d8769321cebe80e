// A contender is a long-lived process that runs kernels when told to. Errors are exceptions.
#pragma once

#include <stdexcept>

#include "problem.h"

namespace bench {

class Backend {
 public:
  virtual ~Backend() = default;

  virtual std::string describe() = 0;
  // Drops the previous problem, and allocates this one's buffers. It outlives its use.
  virtual void prepare(Problem& problem) = 0;
  virtual void upload(size_t argument) = 0;
  virtual void download(size_t argument) = 0;
  virtual void launch() = 0;
  virtual void synchronize() = 0;

  virtual void chooseSpelling(const std::string&) { throw std::runtime_error("no spellings here"); }
  virtual double secondsBetweenEvents(int) { throw std::runtime_error("no events here"); }
};

// Answers each line of stdin with one line of stdout, and returns the exit status.
//   describe              names the device
//   prepare KERNEL SIZE   makes the inputs and the reference
//   work                  the bytes of its arguments, and its operations
//   spell OPTIONS         builds an OpenCL twin with these options, once, and selects it
//   check                 launches once: "ok", or what is wrong
//   synchronous N         seconds for a launch and its synchronisation, as the mean of N
//   queued N              seconds for a launch, among N with one synchronisation at the end
//   events N              the same by the device's clock
int serve(Backend& backend);

}  // namespace bench
