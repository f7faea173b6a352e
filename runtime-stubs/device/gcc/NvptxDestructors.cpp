// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The destructors of a program's static objects. The plugin has them registered
// here, and run by a kernel of its own.
#pragma omp declare target
namespace {

struct Object {
  void (*destroy)(void *);
  void *address;
  Object *older;
};
Object *newest;

} // namespace

extern "C" {

int __warpstack_objects___cxa_atexit(void (*destroy)(void *), void *address,
                                     void *) {
  auto *object = static_cast<Object *>(__builtin_malloc(sizeof(Object)));
  if (!object)
    return -1;
  *object = {destroy, address,
             __atomic_exchange_n(&newest, object, __ATOMIC_RELAXED)};
  return 0;
}

void __warpstack_objects_destroy() {
  while (Object *object = newest) {
    newest = object->older;
    object->destroy(object->address);
    __builtin_free(object);
  }
}

} // extern "C"
#pragma omp end declare target
