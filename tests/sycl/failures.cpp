// A kernel that fails, met in the way that the argument names. None may pass silently.
#include <CL/sycl.hpp>

using namespace cl::sycl;

void fail(queue& queue, buffer<int>& result) {
  queue.submit([&](handler& group) {
    accessor out(result, group);
    group.single_task([=] { assert(out[0] == 1); });
  });
}

int main(int, char** arguments) {
  std::string way = arguments[1];
  int number = 0;
  try {
    queue plain, handled([](exception_list errors) { printf("handler has %zu\n", errors.size()); });
    buffer<int> result(&number, 1);
    fail(way == "handler" ? handled : plain, result);
    if (way == "wait") plain.wait();
    if (way == "accessor") result.get_host_access();
    if (way == "handler") handled.wait_and_throw();
    if (way == "default") plain.wait_and_throw();
  } catch (const exception& error) {
    printf("caught %s\n", error.what());
  }
  puts("end");
}
