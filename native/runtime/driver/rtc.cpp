// NVRTC and hipRTC. The compiler runs in stage 2's process, and what it makes is a bundle.
#include <filesystem>

#include <cuda_runtime_api.h>

#include "core/handles.h"
#include "core/module.h"
#include "core/stage2.h"
#include "rtc_entries.h"

namespace anywarp::rtc {
namespace {

constexpr int kArchitecture = 80;

struct Source {
  Record request;
  std::vector<std::string> expressions;
  std::optional<Artifact> result;
  std::string log;
  std::map<std::string, std::string> loweredNames;
};

auto& sources() {
  static auto& table = *new HandleTable<nvrtcProgram, Source>;
  return table;
}

void expect(bool condition, nvrtcResult otherwise) {
  if (!condition) throw otherwise;
}

std::shared_ptr<Source> find(nvrtcProgram program) {
  try {
    return sources().find(program);
  } catch (const Error&) {
    throw NVRTC_ERROR_INVALID_PROGRAM;
  }
}

std::string codeOf(nvrtcProgram program) {
  std::shared_ptr<Source> source = find(program);
  expect(source->result.has_value(), NVRTC_ERROR_INVALID_PROGRAM);
  return source->result->code;
}

std::string withEnd(const std::string& text) { return text + '\0'; }
void copyOut(char* to, const std::string& bytes) { bytes.copy(&given(to), bytes.size()); }

void compile(nvrtcProgram program, const char* language, int count, const char* const* options) {
  std::shared_ptr<Source> source = find(program);
  require(count == 0 || (count > 0 && options));
  Record request = source->request;
  request.add("language", language).add("folder", std::filesystem::current_path());
  for (int i = 0; i < count; i++) request.add("option", &given(options[i]));
  for (const std::string& each : source->expressions) request.add("expression", each);
  source->result.reset();
  Artifact answer = stage2::ask({}, request, "cannot compile " + request.text("name"));
  source->log = answer.facts.text("log");
  expect(!answer.facts.number("bad_option"), NVRTC_ERROR_INVALID_OPTION);
  expect(!answer.code.empty(), NVRTC_ERROR_COMPILATION);
  for (const Record& each : answer.facts.records("lowered"))
    source->loweredNames[each.text("expression")] = each.text("name");
  source->result = std::move(answer);
}

}  // namespace

void Version(int* major, int* minor) {
  given(major) = CUDART_VERSION / 1000;
  given(minor) = CUDART_VERSION % 1000 / 10;
}

#define ANYWARP_NVRTC(name) "NVRTC_" #name,
#define ANYWARP_HIPRTC(name) "HIPRTC_" #name,

const char* GetErrorString(nvrtcResult result) {
  static constexpr const char* kNames[] = {ANYWARP_RTC_RESULTS(ANYWARP_NVRTC)};
  return size_t(result) < std::size(kNames) ? kNames[result] : "NVRTC_ERROR unknown";
}

const char* HipErrorString(nvrtcResult result) {
  static constexpr const char* kNames[] = {ANYWARP_RTC_RESULTS(ANYWARP_HIPRTC)};
  return size_t(result) < std::size(kNames) ? kNames[result] : "HIPRTC_ERROR unknown";
}

void GetNumSupportedArchs(int* count) { given(count) = 1; }
void GetSupportedArchs(int* architectures) { given(architectures) = kArchitecture; }

void CreateProgram(nvrtcProgram* program, const char* text, const char* name, int headerCount,
                   const char* const* headers, const char* const* headerNames) {
  expect(program, NVRTC_ERROR_INVALID_PROGRAM);
  require(headerCount == 0 || (headerCount > 0 && headers && headerNames));
  auto source = std::make_shared<Source>();
  source->request.add("request", "source").add("text", &given(text));
  source->request.add("name", name && *name ? name : "default_program");
  for (int i = 0; i < headerCount; i++)
    source->request.add("header_name", &given(headerNames[i])).add("header", &given(headers[i]));
  *program = sources().add(source);
}

void DestroyProgram(nvrtcProgram* program) {
  find(program ? *program : nullptr);
  sources().remove(*program);
  *program = nullptr;
}

void CompileProgram(nvrtcProgram program, int count, const char* const* options) {
  compile(program, "cuda", count, options);
}
void CompileHipProgram(nvrtcProgram program, int count, const char* const* options) {
  compile(program, "hip", count, options);
}

void GetProgramLogSize(nvrtcProgram program, size_t* bytes) {
  given(bytes) = find(program)->log.size() + 1;
}
void GetProgramLog(nvrtcProgram program, char* log) { copyOut(log, withEnd(find(program)->log)); }
void GetPTXSize(nvrtcProgram program, size_t* bytes) {
  given(bytes) = asText(codeOf(program)).size() + 1;
}
void GetPTX(nvrtcProgram program, char* text) { copyOut(text, withEnd(asText(codeOf(program)))); }
void GetCUBINSize(nvrtcProgram program, size_t* bytes) { given(bytes) = codeOf(program).size(); }
void GetCUBIN(nvrtcProgram program, char* code) { copyOut(code, codeOf(program)); }

void AddNameExpression(nvrtcProgram program, const char* expression) {
  std::shared_ptr<Source> source = find(program);
  expect(!source->result, NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION);
  source->expressions.push_back(&given(expression));
}

void GetLoweredName(nvrtcProgram program, const char* expression, const char** name) {
  std::shared_ptr<Source> source = find(program);
  expect(source->result.has_value(), NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION);
  auto found = source->loweredNames.find(&given(expression));
  expect(found != source->loweredNames.end(), NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID);
  given(name) = found->second.c_str();
}

}  // namespace anywarp::rtc
