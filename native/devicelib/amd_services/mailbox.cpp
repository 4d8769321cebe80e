// The device's half of the mailbox. The host cannot read a device's strings, so a letter holds
// copies of them.
#include "devices/amd/mailbox_abi.h"
#include "library.h"

using anywarp::amd::Letter;
using anywarp::amd::Mailbox;

namespace {

bool isAmong(char letter, const char* letters) {
  while (*letters && *letters != letter) letters++;
  return *letters;
}

// Calls `visit(bytes, stringLimit)` for each argument; the limit is negative for all but strings.
template <class Visit>
void forEachArgument(const char* format, Visit visit) {
  while (*format) {
    if (*format++ != '%') continue;
    bool isLong = false;
    long limit = -1;
    for (; isAmong(*format, "-+ #.*0123456789hlLjzt"); format++) {
      isLong |= isAmong(*format, "lLjzt");
      if (*format == '.') limit = 0;
      if (limit >= 0 && *format >= '0' && *format <= '9') limit = 10 * limit + *format - '0';
      if (*format != '*') continue;
      int given = visit(4, -1);
      if (limit >= 0) limit = given;
    }
    if (isAmong(*format, "diouxX")) visit(isLong ? 8 : 4, -1);
    if (isAmong(*format, "cfFeEgGaAp")) visit(*format == 'c' ? 4 : 8, -1);
    if (*format == 's') visit(8, limit < 0 ? long(Mailbox::kLargestLetter) : limit);
    format += *format != 0;
  }
}

// Measures a letter, and if given one also writes it.
struct Writer {
  const char *format, *arguments;
  unsigned long argumentBytes = 0, end = 0;
  int count = 0;

  char* copy(Letter* letter, const char* text, long limit) {
    char* start = reinterpret_cast<char*>(letter) + end;
    for (; limit-- && *text; text++, end++)
      if (letter) reinterpret_cast<char*>(letter)[end] = *text;
    end++;  // The ring is zero wherever it is free.
    return start;
  }

  void run(Letter* letter) {
    end = sizeof(Letter) + argumentBytes, argumentBytes = count = 0;
    const char* copied = copy(letter, format, Mailbox::kLargestLetter);
    if (letter) letter->format = copied;
    forEachArgument(format, [&](unsigned long bytes, long limit) {
      unsigned long offset = (argumentBytes + bytes - 1) / bytes * bytes, value = 0;
      argumentBytes = offset + bytes, count++;
      if (arguments)
        value = bytes == 4 ? *(const unsigned*)(arguments + offset)
                           : *(const unsigned long*)(arguments + offset);
      if (limit >= 0 && value) value = (unsigned long)copy(letter, (const char*)value, limit);
      if (letter && bytes == 4) *(unsigned*)((char*)(letter + 1) + offset) = value;
      if (letter && bytes == 8) *(unsigned long*)((char*)(letter + 1) + offset) = value;
      return int(value);
    });
  }
};

Letter* reserve(Mailbox* mailbox, unsigned long bytes) {
  unsigned long start = __atomic_load_n(&mailbox->reserved, __ATOMIC_RELAXED);
  do {
    unsigned long read = __atomic_load_n(&mailbox->read, __ATOMIC_ACQUIRE);
    if (bytes > Mailbox::kLargestLetter || start + bytes > read + Mailbox::kCapacity)
      return nullptr;
  } while (!__atomic_compare_exchange_n(&mailbox->reserved, &start, start + bytes, false,
                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED));
  return mailbox->at(start);
}

}  // namespace

// Returns what printf does: how many arguments it took.
ANYWARP_LIBRARY __attribute__((flatten)) int __anywarp_post(Mailbox* mailbox, const char* format,
                                                            const char* arguments, int isError) {
  if (!format) return -1;
  Writer writer = {format, arguments};
  writer.run(nullptr);
  unsigned long bytes =
      (writer.end + writer.argumentBytes + sizeof(Letter) - 1) / sizeof(Letter) * sizeof(Letter);
  if (Letter* letter = reserve(mailbox, bytes)) {
    writer.run(letter);
    letter->isError = isError;
    __atomic_store_n(&letter->bytes, bytes, __ATOMIC_RELEASE);
  } else {
    __atomic_store_n(&mailbox->lost, 1, __ATOMIC_RELAXED);
  }
  return writer.count;
}
