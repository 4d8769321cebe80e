// Stands in for a thread_local that has a destructor. The main thread's would run before the
// program's static destructors, which may still call the runtime.
#pragma once

#include <pthread.h>

namespace anywarp::platform {

// This thread's T: one for each type, made at first use and destroyed when the thread ends.
template <class T>
T& perThread() {
  static const pthread_key_t key = [] {
    pthread_key_t made;
    pthread_key_create(&made, [](void* object) { delete static_cast<T*>(object); });
    return made;
  }();
  if (void* known = pthread_getspecific(key)) return *static_cast<T*>(known);
  T* made = new T;
  pthread_setspecific(key, made);
  return *made;
}

}  // namespace anywarp::platform
